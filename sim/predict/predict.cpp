#include "sim/predict/predict.h"

#include <array>
#include <limits>
#include <string_view>
#include <utility>

#include "sim/predict/predictor.hpp"
#include "sim/world/world.hpp"

namespace sim = sidestep::sim;

struct SidestepPredictor {
  std::unique_ptr<sim::Predictor> predictor;
  SidestepPose pose{};
  std::array<double, 2> planes{};
};

namespace {

std::string_view text_of(const uint8_t* bytes, uint32_t size) {
  return {reinterpret_cast<const char*>(bytes), size};
}

sim::Microseconds time_of(double milliseconds) {
  // Written so that a NaN gives 0.
  constexpr double kLatest = 1e15;
  const bool sane = milliseconds > -kLatest && milliseconds < kLatest;
  return sane ? static_cast<sim::Microseconds>(milliseconds * 1000) : 0;
}

double pixels_of(sim::Fixed length) { return static_cast<double>(length.raw) / sim::Fixed::kOne; }

}  // namespace

uint8_t* sidestep_alloc(uint32_t size) { return new uint8_t[size]; }

void sidestep_free(uint8_t* bytes) { delete[] bytes; }

SidestepPredictor* sidestep_predictor_new(const uint8_t* rules, uint32_t size) {
  std::unique_ptr<sim::Predictor> predictor = sim::Predictor::from_rules(text_of(rules, size));
  return predictor ? new SidestepPredictor{std::move(predictor)} : nullptr;
}

void sidestep_predictor_delete(SidestepPredictor* predictor) { delete predictor; }

void sidestep_predictor_input(SidestepPredictor* predictor, uint32_t sequence, int32_t stick_x,
                              int32_t stick_y, uint32_t buttons, uint32_t aim, double now_ms) {
  predictor->predictor->input(sequence, {{stick_x, stick_y}, buttons, aim}, time_of(now_ms));
}

int32_t sidestep_predictor_set_tile(SidestepPredictor* predictor, uint32_t tick, uint32_t level,
                                    int32_t column, int32_t row, uint32_t kind) {
  return level <= std::numeric_limits<sim::LevelId>::max() &&
         predictor->predictor->set_tile(tick,
                                        {{column, row}, kind, static_cast<sim::LevelId>(level)});
}

int32_t sidestep_predictor_set_plane(SidestepPredictor* predictor, uint32_t tick,
                                     const uint8_t* state, uint32_t size) {
  return predictor->predictor->set_plane(tick, text_of(state, size));
}

int32_t sidestep_predictor_spend_line(SidestepPredictor* predictor, uint32_t tick, uint32_t level,
                                      uint32_t line) {
  return level <= std::numeric_limits<sim::LevelId>::max() &&
         predictor->predictor->spend_line(tick, {line, static_cast<sim::LevelId>(level)});
}

int32_t sidestep_predictor_see(SidestepPredictor* predictor, uint32_t id, int32_t x, int32_t y,
                               int32_t elevation, uint32_t facing, const uint8_t* body,
                               uint32_t size) {
  return facing <= static_cast<uint32_t>(sim::Facing::kNorthWest) &&
         predictor->predictor->see(id, {x, y}, elevation, static_cast<sim::Facing>(facing),
                                   text_of(body, size));
}

int32_t sidestep_predictor_reconcile(SidestepPredictor* predictor, uint32_t entity, uint32_t tick,
                                     uint32_t last_input, int32_t x, int32_t y, const uint8_t* own,
                                     uint32_t size, double now_ms) {
  return predictor->predictor->reconcile(entity, tick, last_input, {x, y}, text_of(own, size),
                                         time_of(now_ms));
}

const SidestepPose* sidestep_predictor_pose(SidestepPredictor* predictor, uint32_t id,
                                            double now_ms) {
  const std::optional<sim::Pose> pose = predictor->predictor->pose(id, time_of(now_ms));
  if (!pose) return nullptr;
  const sim::Appearance& looks = pose->appearance;
  const auto if_own = [&](int number) { return looks.max_health > 0 ? number : -1.0; };
  predictor->pose = {.x = pixels_of(pose->shown.x),
                     .y = pixels_of(pose->shown.y),
                     .predicted_x = pixels_of(pose->predicted.x),
                     .predicted_y = pixels_of(pose->predicted.y),
                     .facing = static_cast<double>(pose->facing),
                     .level = static_cast<double>(pose->level),
                     .present = pose->present ? 1.0 : 0.0,
                     .solid = pose->solid ? 1.0 : 0.0,
                     .elevation = pixels_of(pose->elevation),
                     .predicted_elevation = pixels_of(pose->predicted_elevation),
                     .move_state = if_own(looks.move),
                     .action_state = if_own(looks.action),
                     .stage = if_own(looks.stage),
                     .aim = if_own(looks.aim)};
  return &predictor->pose;
}

const double* sidestep_predictor_planes(SidestepPredictor* predictor, uint32_t sector,
                                        double now_ms) {
  const std::optional<sim::sectors::Planes> heights =
      predictor->predictor->planes(sector, time_of(now_ms));
  if (!heights) return nullptr;
  predictor->planes = {pixels_of(heights->floor), pixels_of(heights->ceiling)};
  return predictor->planes.data();
}

uint32_t sidestep_predictor_corrections(const SidestepPredictor* predictor) {
  return predictor->predictor->corrections();
}

uint64_t sidestep_predictor_hash(const SidestepPredictor* predictor) {
  return predictor->predictor->world().hash();
}
