#include "tests/sim/predict/duet.hpp"

#include <gtest/gtest.h>

#include <iomanip>
#include <sstream>
#include <stdexcept>
#include <tuple>
#include <utility>

#include "sim/characters/tick.hpp"
#include "sim/predict/payloads.hpp"

namespace sidestep::test {
namespace {

std::tuple<const std::uint8_t*, std::uint32_t> flatten(const std::string& bytes) {
  return {reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
}

auto flatten(auto number) { return std::tuple{number}; }

std::string spell(const std::string& bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string hex = " x";
  for (const char byte : bytes) hex += {kDigits[byte >> 4 & 15], kDigits[byte & 15]};
  return hex;
}

std::string spell(double number) {
  std::ostringstream text;
  text << ' ' << std::setprecision(17) << number;
  return text.str();
}

}  // namespace

Duet::Duet(const sim::Game& game)
    : world{std::make_shared<sim::Game>(game), 1}, predictor_{nullptr, sidestep_predictor_delete} {
  world.populate();
  const sim::EntitySpec spec = game.spec_of(sim::kPlayerKind);
  player = world.spawn(spec, world.find_place_for(spec).value());
  const std::string rules = sim::pack_rules({sim::for_clients(game), 30});
  predictor_.reset(std::apply(sidestep_predictor_new, flatten(rules)));
  if (!predictor_) throw std::runtime_error{"the predictor refused the rules"};
  calls = "new" + spell(rules) + '\n';
  run(kRoundTrip + 1);
}

template <class Function, class... Arguments>
void Duet::call(const char* name, Function function, const Arguments&... arguments) {
  calls += name + (spell(arguments) + ...) + '\n';
  const auto flat = std::tuple_cat(std::tuple{predictor_.get()}, flatten(arguments)...);
  if constexpr (std::is_void_v<decltype(std::apply(function, flat))>) {
    std::apply(function, flat);
  } else {
    EXPECT_EQ(std::apply(function, flat), 1) << name << " at tick " << tick_;
  }
}

void Duet::run(int ticks, sim::Stick stick, std::uint32_t buttons, std::uint32_t aim) {
  for (int count = 0; count < ticks; ++count) {
    ++tick_;
    if (downward_.size() == kRoundTrip / 2) {
      downward_.front()();
      downward_.pop_front();
    }
    call("input", sidestep_predictor_input, tick_, stick.x, stick.y, buttons, aim, tick_ * kTickMs);
    hashes += std::to_string(sidestep_predictor_hash(predictor_.get())) + '\n';
    upward_.push_back({stick, buttons, aim});
    if (upward_.size() > kRoundTrip / 2) serve();
  }
}

std::vector<std::string> Duet::untold_planes() {
  for (auto& [index, state] : told_planes_) state = sim::after_a_tick(state);
  std::vector<std::string> untold;
  for (const sim::SectorState& state : world.take_changed_sectors()) {
    if (std::exchange(told_planes_[state.sector.index], state) != state) {
      untold.push_back(sim::pack_plane(state));
    }
  }
  return untold;
}

void Duet::serve() {
  const sim::PlayerIntent intent{player, upward_.front()};
  upward_.pop_front();
  sim::play_tick(world, {&intent, 1});

  std::vector<std::pair<sim::Entity, std::string>> seen;
  for (const sim::Entity& entity : world.entities()) {
    if (shown(entity)) seen.emplace_back(entity, pack_body(world.game(), body_of(world, entity)));
  }
  std::string payload;
  sim::pack_own(world, own(), 0, payload);
  const std::uint32_t served = tick_ - kRoundTrip / 2;
  std::vector<sim::Line> lines{world.spent_lines().begin(), world.spent_lines().end()};
  if (std::exchange(told_lines_, lines.size()) == lines.size()) lines.clear();
  downward_.emplace_back(
      [=, this, tiles = world.take_changed_tiles(), planes = untold_planes(), box = own().box()] {
        for (const std::string& state : planes) {
          call("set_plane", sidestep_predictor_set_plane, served, state);
        }
        for (const auto& [index, level] : lines) {
          call("spend_line", sidestep_predictor_spend_line, served, level, index);
        }
        for (const auto& [cell, kind, level] : tiles) {
          call("set_tile", sidestep_predictor_set_tile, served, level, cell.column, cell.row, kind);
        }
        for (const auto& [entity, body] : seen) {
          call("see", sidestep_predictor_see, id_of(entity), entity.box().left, entity.box().top,
               static_cast<std::int32_t>(entity.position.elevation.floor()),
               static_cast<std::uint32_t>(entity.motion.facing), body);
        }
        call("reconcile", sidestep_predictor_reconcile, own_id(), served, served, box.left, box.top,
             payload, tick_ * kTickMs);
      });
}

std::optional<SidestepPose> Duet::pose(std::uint32_t id, double later_ms) {
  const SidestepPose* pose =
      sidestep_predictor_pose(predictor_.get(), id, tick_ * kTickMs + later_ms);
  return pose != nullptr ? std::optional{*pose} : std::nullopt;
}

double Duet::shown_floor(std::uint32_t sector, double later_ms) {
  const double* planes =
      sidestep_predictor_planes(predictor_.get(), sector, tick_ * kTickMs + later_ms);
  if (planes == nullptr) throw std::runtime_error{"there is no such sector"};
  return planes[0];
}

std::uint32_t Duet::corrections() const { return sidestep_predictor_corrections(predictor_.get()); }

const sim::Entity& Duet::first(sim::EntityKindId kind) const {
  for (const sim::Entity& entity : world.entities()) {
    if (entity.spec.kind == kind) return entity;
  }
  throw std::runtime_error{"there is none of that kind"};
}

}  // namespace sidestep::test
