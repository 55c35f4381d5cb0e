#include "server/simulation/simulation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "script/players.hpp"
#include "server/scripts/json.hpp"
#include "server/scripts/load_script.hpp"
#include "sim/world/world_state.hpp"

namespace sidestep::server {
namespace {

constexpr const char* kNoFreeGround = "the map has no free ground left";

bool is_same_script(const ScriptSource* one, const ScriptSource* other) {
  if (one == nullptr || other == nullptr) return one == other;
  return one->text == other->text && one->modules == other->modules;
}

}  // namespace

Simulation::Simulation(std::shared_ptr<const HostedWorld> hosted, std::uint64_t seed,
                       const std::string& room_name, const config::Limits& limits,
                       script::Host& host)
    : hosted_{std::move(hosted)},
      setup_{script_setup(hosted_->settings.name, room_name, hosted_->data.tick_rate, limits)},
      host_{&host},
      world_{hosted_->data.game, seed} {}

void Simulation::load(std::shared_ptr<const ScriptSource> source) {
  auto script = source ? load_script(*source, world_, setup_, *host_) : nullptr;
  world_.set_behaviours(script ? script->behaviours() : sim::Behaviours{});
  script_ = std::move(script);
  source_ = std::move(source);
}

bool Simulation::reload(std::shared_ptr<const ScriptSource> source) {
  if (is_same_script(source.get(), source_.get())) return false;
  load(std::move(source));
  if (script_) {
    script_->on_reload();
    script_->end_step();
  }
  return true;
}

bool Simulation::restore(const sim::WorldState& state, std::shared_ptr<const ScriptSource> source) {
  const auto is_declared = [this](const sim::Entity& entity) {
    return entity.spec.kind < world_.game().entity_kinds.size();
  };
  if (!std::ranges::all_of(state.entities, is_declared)) return false;
  if (!is_same_script(source.get(), source_.get())) load(std::move(source));
  return world_.restore(state);
}

void Simulation::start() {
  load(hosted_->script);
  world_.populate();
  if (!script_) return;
  script_->on_start();
  script_->end_step();
}

std::variant<sim::EntityId, NoSpace> Simulation::join(const Profile& profile) {
  if (std::ssize(world_.entities()) >= setup_.most_entities) {
    host_->spawn_refused();
    return NoSpace{fmt::format("the room has reached limits.entities ({})", setup_.most_entities)};
  }
  const sim::Game& game = world_.game();
  const std::optional<sim::Position> place =
      world_.find_place_for(game.spec_of(sim::kPlayerKind), game.start_level);
  if (!place) return NoSpace{kNoFreeGround};
  const sim::EntityId player = script::spawn_player(
      world_, {.kind = sim::kPlayerKind, .at = *place}, {profile.name, profile.user_id});
  if (!player) return NoSpace{kNoFreeGround};
  if (script_) {
    script_->on_join(player, profile.data.empty() ? sim::Value{} : from_json(profile.data));
    script_->end_step();
  }
  return player;
}

void Simulation::leave(sim::EntityId player, const MessageSource& last_words) {
  const bool alive = world_.entities().alive(player);
  if (last_words) last_words();
  if (script_ && alive) script_->on_leave(player);
  script::despawn_player(world_, player);
  if (script_) script_->end_step();
}

bool Simulation::reads_messages_of(sim::EntityId player) const {
  return script_ && script_->reads_messages() && world_.entities().alive(player);
}

bool Simulation::hear(const PlayerMessage& message) {
  if (!reads_messages_of(message.player)) return false;
  script_->on_message(message.player, message.name, message.value);
  return true;
}

void Simulation::deliver_presses(std::span<const sim::PlayerIntent> inputs,
                                 const AfterPress& after_press) {
  for (std::size_t at = 0; at < inputs.size(); ++at) {
    for (std::uint32_t left = inputs[at].intent.pressed; left != 0; left &= left - 1) {
      const int bit = std::countr_zero(left);
      script_->on_press(inputs[at].player, bit);
      if (after_press) after_press(at, 1U << bit);
    }
  }
}

sim::TickReport Simulation::tick(std::span<const sim::PlayerIntent> inputs,
                                 const MessageSource& messages, const AfterPress& after_press) {
  if (script_) script_->show_inputs(inputs);
  if (messages) messages();
  if (script_) deliver_presses(inputs, after_press);
  const sim::TickReport report = sim::play_tick(world_, inputs);
  if (script_) {
    script_->on_tick();
    script_->end_step();
  }
  return report;
}

}  // namespace sidestep::server
