#include "server/simulation/simulation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "script/players.hpp"
#include "script/saves.hpp"
#include "server/scripts/json.hpp"
#include "server/scripts/predicted_script.hpp"
#include "server/simulation/command_memory.hpp"

namespace sidestep::server {
namespace {

constexpr const char* kNoFreeGround = "the map has no free ground left";

bool is_same_script(const ScriptSource* one, const ScriptSource* other) {
  if (one == nullptr || other == nullptr) return one == other;
  return one->text == other->text && one->modules == other->modules &&
         is_same_script(one->predicted.get(), other->predicted.get());
}

sim::Value value_of_text(const std::string& text) {
  return text.empty() ? sim::Value{} : from_json(text);
}

sim::Value data_of(const Profile& profile) {
  if (!profile.transferred) return value_of_text(profile.data);
  return from_exact_json(profile.data).value_or(sim::Value{});
}

CommandAnswer answer_or_failure(const std::optional<std::string>& answer) {
  if (answer) return *answer;
  return Refusal{Cause::kCommandFailed, "on_command failed; the server's log says why"};
}

}  // namespace

Simulation::Simulation(std::shared_ptr<const HostedWorld> hosted, std::uint64_t seed,
                       const std::string& room_name, const config::Limits& limits,
                       script::Host& host)
    : hosted_{std::move(hosted)},
      setup_{script_setup(hosted_->settings, room_name, limits)},
      host_{&host},
      world_{hosted_->data.game, seed} {}

void Simulation::load(std::shared_ptr<const ScriptSource> source) {
  auto script = source ? load_script(*source, world_, setup_, *host_) : nullptr;
  if (script) script->set_listener(hosted_->listener);
  world_.set_behaviours(script ? script->behaviours() : sim::Behaviours{});
  script_ = std::move(script);
  source_ = std::move(source);
  published_script_ = nullptr;
  if (!source_ || !source_->predicted) return;
  published_script_ =
      std::make_shared<TableVersion>(TableVersion{publish(*source_->predicted, setup_, world_)});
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

void Simulation::start(const Opening& opening) {
  load(hosted_->script);
  script::set_room_status(world_.host_data(), opening.status);
  world_.populate();
  if (!script_) return;
  script_->on_start(value_of_text(opening.options));
  script_->end_step();
}

std::optional<std::string> Simulation::may_join(const Profile& profile, SeatCounts others) {
  if (!script_) return std::nullopt;
  std::optional<std::string> refusal = script_->may_join(
      {profile.name, profile.user_id, profile.spectator, value_of_text(profile.options),
       data_of(profile), others.players, others.spectators});
  script_->end_step();
  return refusal;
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
  // Notices are given while they spawn, and those may read it.
  if (profile.holds_save) script::open_save(world_, profile.user_id, profile.save);
  const sim::EntityId player =
      script::spawn_player(world_, {.kind = sim::kPlayerKind, .at = *place},
                           {profile.name, profile.user_id, profile.holds_save});
  if (!player) {
    if (profile.holds_save) script::close_save(world_, profile.user_id);
    return NoSpace{kNoFreeGround};
  }
  announce_arrival(player, profile);
  return player;
}

script::SpectatorId Simulation::spectate(const Profile& profile) {
  const script::SpectatorId spectator =
      script::add_spectator(world_, {profile.name, profile.user_id});
  announce_arrival(spectator, profile);
  return spectator;
}

void Simulation::announce_arrival(script::Person person, const Profile& profile) {
  if (!script_) return;
  script_->on_join(person, data_of(profile), value_of_text(profile.options));
  script_->end_step();
}

bool Simulation::set_connected(script::Person person, bool connected) {
  if (!script::set_connected(world_, person, connected)) return false;
  const auto* player = std::get_if<sim::EntityId>(&person);
  if (!script_ || player == nullptr || !world_.entities().alive(*player)) return true;
  connected ? script_->on_resume(*player) : script_->on_drop(*player);
  script_->end_step();
  return true;
}

sim::Table Simulation::leave(script::Person person, const MessageSource& last_words, bool moved) {
  sim::Table save;
  if (last_words) last_words();
  if (const auto* spectator = std::get_if<script::SpectatorId>(&person)) {
    script::remove_spectator(world_, *spectator);
  } else if (const auto player = std::get<sim::EntityId>(person)) {
    if (script_) script_->begin_leaving(player);
    if (!moved) tell_of_refusal(player, {"left", "the player left before they could be moved"});
    if (script_ && world_.entities().alive(player)) script_->on_leave(player);
    save = remove_player(player);
  }
  script::set_kick(world_.host_data(), person, std::nullopt);
  if (script_) script_->end_step();
  return save;
}

void Simulation::expel(script::Person person) {
  if (const auto* player = std::get_if<sim::EntityId>(&person); player != nullptr && *player) {
    if (script_) script_->begin_leaving(*player);
    remove_player(*player);
  }
  leave(person);
}

// Notices are given while they despawn, and those may still change the save.
sim::Table Simulation::remove_player(sim::EntityId player) {
  const sim::Key key = script::save_key_of(world_, player);
  script::despawn_player(world_, player);
  script::set_transfer(world_.host_data(), player, std::nullopt);
  sim::Table save = script::close_save(world_, sim::view_of(key));
  const auto* user_id = std::get_if<std::string>(&key);
  if (on_save_closed && user_id != nullptr) on_save_closed(*user_id, save);
  return save;
}

bool Simulation::refuse_transfer(sim::EntityId player, const script::TransferRefusal& refusal) {
  if (!tell_of_refusal(player, refusal)) return false;
  if (script_) script_->end_step();
  return true;
}

bool Simulation::tell_of_refusal(sim::EntityId player, const script::TransferRefusal& refusal) {
  const std::optional<script::Transfer> transfer = script::transfer_of(world_.host_data(), player);
  if (!transfer) return false;
  script::set_transfer(world_.host_data(), player, std::nullopt);
  if (script_) script_->on_transfer_refused(player, *transfer, refusal);
  return true;
}

CommandResult Simulation::command(const Command& command) {
  if (const auto earlier = recall_command(world_.host_data(), command)) {
    if (earlier->is_same) return {answer_or_failure(earlier->answer)};
    return {Refusal{Cause::kIdempotencyKeyReused,
                    "that Idempotency-Key was given with another name or value"}};
  }
  if (!script_ || !script_->has_on_command()) {
    return {Refusal{Cause::kNoCommandHandler, "the room has no script with an on_command"}};
  }
  const std::optional<std::string> answer =
      script_->on_command(command.name, value_of_text(command.value));
  script_->end_step();
  // Even one that failed, since what it did until then stays done.
  if (!command.key.empty()) remember_command(world_.host_data(), command, answer);
  return {answer_or_failure(answer), true};
}

bool Simulation::reads_messages_of(sim::EntityId player) const {
  return script_ && script_->reads_messages() && world_.entities().alive(player);
}

bool Simulation::hear(const PlayerMessage& message) {
  if (!reads_messages_of(message.player)) return false;
  script_->on_message(message.player, message.name, message.value);
  return true;
}

std::optional<script::Chat> Simulation::hear(const SpokenLine& line) {
  if (!script_ || line.speaker == script::kNoPerson) return std::nullopt;
  return script_->on_chat(line.speaker, line.text);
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
  if (script_) {
    deliver_presses(inputs, after_press);
    script_->on_player_ticks();
  }
  const sim::TickReport report = sim::play_tick(world_, inputs);
  if (script_) {
    script_->on_tick();
    script_->end_step();
  }
  return report;
}

}  // namespace sidestep::server
