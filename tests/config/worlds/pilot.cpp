#include "tests/config/worlds/pilot.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "config/settings/load_settings.hpp"
#include "sim/characters/controls.hpp"
#include "sim/characters/tick.hpp"

namespace sidestep::test {
namespace {

constexpr int kPilotsPatience = 900;

}  // namespace

config::MapFile builtin_game(const std::string& name) {
  const config::Settings settings = config::load_settings({}, {});
  return config::load_game(*std::ranges::find(settings.worlds, name, &config::WorldSettings::name));
}

Pilot::Pilot(sim::Game game) : world_{std::make_shared<const sim::Game>(std::move(game))} {
  world_.populate();
  const sim::EntitySpec spec = world_.game().spec_of(sim::kPlayerKind);
  player_ = world_.spawn(spec, world_.find_place_for(spec, world_.game().start_level).value());
  until([&] { return is_on_floor(); });
}

void Pilot::tick(sim::Stick stick, std::uint32_t buttons) {
  const sim::PlayerIntent intent{player_, {.stick = stick, .buttons = buttons}};
  sim::play_tick(world_, {&intent, 1});
  for (const sim::Entity& entity : world_.entities()) {
    if (!sim::is_character(world_, entity.id)) continue;
    const sim::Appearance looks = sim::appearance_of(world_, entity.id);
    states_.emplace(sim::move_state_names()[looks.move]);
    states_.emplace(sim::action_state_names()[looks.action]);
  }
}

void Pilot::hold(sim::Stick stick, std::uint32_t buttons, int ticks) {
  for (int i = 0; i < ticks; ++i) tick(stick, buttons);
}

void Pilot::until(const std::function<bool()>& is_done, sim::Stick stick, std::uint32_t buttons) {
  for (int i = 0; !is_done() && !testing::Test::HasFailure(); ++i) {
    ASSERT_LT(i, kPilotsPatience) << "waited in vain, " << whereabouts();
    tick(stick, buttons);
  }
}

void Pilot::walk(double to_column, double to_row) {
  for (int i = 0; !testing::Test::HasFailure(); ++i) {
    ASSERT_LT(i, kPilotsPatience) << "never came to " << to_column << ',' << to_row << ", "
                                  << whereabouts();
    const sim::Stick stick = towards(to_column, to_row);
    const sim::Velocity velocity = sim::condition_of(world_, player_)->velocity;
    if (stick == sim::Stick{} && velocity.x.whole() == 0 && velocity.y.whole() == 0 &&
        (is_on_floor() || move_state() == "swim")) {
      return;
    }
    tick(stick, 0);
  }
}

void Pilot::leap(double to_column, double to_row, std::uint32_t buttons) {
  tick({}, 0);  // So that the buttons are pressed anew.
  for (int i = 0; (i < 2 || !is_on_floor()) && !testing::Test::HasFailure(); ++i) {
    ASSERT_LT(i, kPilotsPatience) << "never landed, " << whereabouts();
    tick(towards(to_column, to_row), buttons);
  }
  walk(to_column, to_row);
}

void Pilot::await(const std::string& platform, bool is_home) {
  const auto& placements = world_.game().placements;
  const auto placement = std::ranges::find_if(
      placements, [&](const sim::Placement& one) { return one.data.get("name") == platform; });
  sim::Position end = placement->at;
  if (!is_home) {
    const auto [x, y, up] =
        world_.game().entity_kinds[placement->kind].ready_made.platform->path[0];
    end = {end.x + sim::Fixed::from_pixels(x), end.y + sim::Fixed::from_pixels(y),
           end.elevation + sim::Fixed::from_pixels(up)};
  }
  until([&] { return named(platform)->position != end; });
  until([&] { return named(platform)->position == end; });
}

void Pilot::spring() {
  for (const sim::EntityId id : world_.entities_in(player().box())) {
    const sim::Value& launch = world_.properties(id).get("launch");
    if (!launch.integer()) continue;
    const sim::Fixed up{*launch.integer() * sim::Fixed::kOne / world_.game().tick_rate};
    sim::set_velocity(world_, player_, {.up = up});
    return;
  }
  ADD_FAILURE() << "no spring, " << whereabouts();
}

const sim::Entity* Pilot::named(const std::string& name) const {
  for (const sim::Entity& entity : world_.entities()) {
    if (world_.data(entity.id).get("name") == name) return &entity;
  }
  return nullptr;
}

double Pilot::column() const {
  const sim::Box box = player().box();
  return (box.left + box.right) / 2.0 / world_.map(player().position.level).tile.width;
}

double Pilot::row() const {
  const sim::Box box = player().box();
  return (box.top + box.bottom) / 2.0 / world_.map(player().position.level).tile.height;
}

std::string Pilot::move_state() const {
  return std::string{sim::move_state_names()[sim::appearance_of(world_, player_).move]};
}

/// Full tilt from half a tile away, and less from there, so as not to overshoot.
sim::Stick Pilot::towards(double to_column, double to_row) const {
  const bool is_side_view = world_.game().kind == sim::WorldKind::kSideView;
  const double across = to_column - column();
  const double down = is_side_view ? 0 : to_row - row();
  const double distance = std::hypot(across, down);
  if (distance < 0.12) return {};
  const double tilt = sim::kFullTilt / std::max(distance, 0.5);
  return {static_cast<int>(across * tilt), static_cast<int>(down * tilt)};
}

std::string Pilot::whereabouts() const {
  return fmt::format("at {:.2f},{:.2f} and {} pixels up, in {}", column(), row(),
                     player().position.elevation.floor(), move_state());
}

}  // namespace sidestep::test
