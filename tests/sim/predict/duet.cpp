#include "tests/sim/predict/duet.hpp"

#include <gtest/gtest.h>

#include <iomanip>
#include <sstream>
#include <stdexcept>
#include <tuple>

#include "sim/predict/parcels.hpp"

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

void Duet::run(int ticks, sim::Stick stick) {
  for (int count = 0; count < ticks; ++count) {
    ++tick_;
    if (downward_.size() == kRoundTrip / 2) {
      downward_.front()();
      downward_.pop_front();
    }
    call("input", sidestep_predictor_input, tick_, stick.x, stick.y, 0U, 0U, tick_ * kTickMs);
    hashes += std::to_string(sidestep_predictor_hash(predictor_.get())) + '\n';
    upward_.push_back(stick);
    if (upward_.size() > kRoundTrip / 2) serve();
  }
}

void Duet::serve() {
  sim::steer(world, player, upward_.front(), own().spec.move_speed);
  upward_.pop_front();
  world.tick();

  std::vector<std::pair<sim::Entity, std::string>> seen;
  for (const sim::Entity& entity : world.entities()) {
    if (shown(entity)) seen.emplace_back(entity, pack_body(world.game(), body_of(world, entity)));
  }
  std::string parcel;
  sim::pack_own(world, own(), 0, parcel);
  const std::uint32_t served = tick_ - kRoundTrip / 2;
  downward_.emplace_back([=, this, tiles = world.take_changed_tiles(), box = own().box()] {
    for (const auto& [cell, kind, level] : tiles) {
      call("set_tile", sidestep_predictor_set_tile, served, level, cell.column, cell.row, kind);
    }
    for (const auto& [entity, body] : seen) {
      call("see", sidestep_predictor_see, id_of(entity), entity.box().left, entity.box().top,
           static_cast<std::uint32_t>(entity.motion.facing), body);
    }
    call("reconcile", sidestep_predictor_reconcile, own_id(), served, served, box.left, box.top,
         parcel, tick_ * kTickMs);
  });
}

std::optional<SidestepPose> Duet::pose(std::uint32_t id, double later_ms) {
  const SidestepPose* pose =
      sidestep_predictor_pose(predictor_.get(), id, tick_ * kTickMs + later_ms);
  return pose != nullptr ? std::optional{*pose} : std::nullopt;
}

std::uint32_t Duet::corrections() const { return sidestep_predictor_corrections(predictor_.get()); }

const sim::Entity& Duet::first(sim::EntityKindId kind) const {
  for (const sim::Entity& entity : world.entities()) {
    if (entity.spec.kind == kind) return entity;
  }
  throw std::runtime_error{"there is none of that kind"};
}

}  // namespace sidestep::test
