#include "server/journal/room_codec.hpp"

#include <algorithm>

#include "config/error.hpp"
#include "protocol/journal/world_codec.hpp"

namespace sidestep::server {
namespace {

void insist(bool holds, std::string_view what) {
  if (!holds) throw journal::Unreadable{"it has an impossible " + std::string{what}};
}

}  // namespace

std::size_t bytes_taken_by(const SavedRoom& room) {
  const sim::WorldState& state = room.state;
  std::size_t bytes = state.entities.size() * sizeof(sim::Entity) +
                      state.characters.numbers.size() * sizeof(std::int64_t) +
                      state.overlay.size() * sizeof(sim::Tile) + state.room_data.weight() +
                      state.host_data.weight();
  for (const sim::EntityTables& tables : state.tables) {
    bytes += tables.data.weight() + tables.properties.weight() + tables.host_data.weight();
  }
  for (const SavedSeat& seat : room.seats) bytes += sizeof seat + seat.profile.data.size();
  return bytes;
}

stored::Header header_of(const RoomFacts& room, const config::Limits& limits) {
  stored::Header header;
  header.set_rules_version(journal::kRulesVersion);
  header.set_room(room.name);
  header.set_world(room.world->settings.name);
  header.set_names_digest(room.world->names_digest);
  header.set_named(room.named);
  header.set_seed(room.seed);
  *header.mutable_limits() = to_stored(limits);
  return header;
}

stored::Limits to_stored(const config::Limits& limits) {
  stored::Limits out;
  out.set_entities(limits.entities);
  out.set_message_bytes(limits.message_bytes);
  out.set_script_instructions(limits.script.instructions);
  out.set_script_instructions_per_tick(limits.script.instructions_per_tick);
  out.set_script_memory_bytes(limits.script.memory_bytes);
  out.set_script_data_bytes(limits.script.data_bytes);
  out.set_script_state_bytes(limits.script.state_bytes);
  out.set_save_bytes(limits.script.save_bytes);
  out.set_script_seconds(limits.script.seconds);
  return out;
}

config::Limits limits_for_playback(const stored::Limits& recorded) {
  // A build for debugging is many times slower, and a fresh Lua state holds other garbage.
  constexpr double kSlower = 100;
  constexpr std::int64_t kRoomier = 2;
  for (const std::int64_t limit :
       {recorded.script_instructions(), recorded.script_instructions_per_tick(),
        recorded.script_memory_bytes(), recorded.script_data_bytes()}) {
    insist(limit > 0 && limit < std::int64_t{1} << 48, "limit on scripts");
  }
  config::Limits limits{.entities = recorded.entities(),
                        .script = {.instructions = recorded.script_instructions(),
                                   .instructions_per_tick = recorded.script_instructions_per_tick(),
                                   .memory_bytes = recorded.script_memory_bytes() * kRoomier,
                                   .data_bytes = recorded.script_data_bytes(),
                                   .seconds = recorded.script_seconds() * kSlower}};
  if (recorded.script_state_bytes() > 0) limits.script.state_bytes = recorded.script_state_bytes();
  if (recorded.save_bytes() > 0) limits.script.save_bytes = recorded.save_bytes();
  if (recorded.message_bytes() > 0) limits.message_bytes = recorded.message_bytes();
  return limits;
}

stored::World to_stored(const HostedWorld& world) {
  stored::World out;
  out.set_name(world.settings.name);
  out.set_tick_rate(world.data.tick_rate);
  out.set_ticks_per_snapshot(world.settings.ticks_per_snapshot);
  out.set_max_players(world.settings.max_players);
  out.set_max_spectators(world.settings.max_spectators);
  out.set_no_chat(!world.settings.chat);
  out.set_line_of_sight(world.settings.line_of_sight);
  out.set_saves(world.settings.has_saves());
  out.set_persistent(world.settings.persistent);
  out.set_many_seats_per_user(!world.settings.one_seat_per_user);
  out.set_view_width(world.data.view.width);
  out.set_view_height(world.data.view.height);
  journal::write_game(*world.data.game, *out.mutable_game());
  return out;
}

HostedWorld from_stored(const stored::World& world) {
  const auto is_within = [](int number, int most) { return number > 0 && number <= most; };
  insist(is_within(world.tick_rate(), sim::kMostTicksPerSecond) &&
             is_within(world.ticks_per_snapshot(), sim::kMostTicksPerSecond),
         "tick rate");
  insist(is_within(world.view_width(), sim::kMaxPixel) &&
             is_within(world.view_height(), sim::kMaxPixel),
         "view");
  try {
    return host_game({.name = world.name(),
                      .tick_rate = world.tick_rate(),
                      .ticks_per_snapshot = world.ticks_per_snapshot(),
                      .max_players = world.max_players(),
                      .max_spectators = world.max_spectators(),
                      .chat = !world.no_chat(),
                      .line_of_sight = world.line_of_sight(),
                      .saves = world.saves(),
                      .persistent = world.persistent(),
                      .one_seat_per_user = !world.many_seats_per_user(),
                      .view = {world.view_width(), world.view_height()}},
                     journal::read_game(world.game()));
  } catch (const config::Error&) {
    throw journal::Unreadable{"its map has no free ground for a player"};
  }
}

std::shared_ptr<const HostedWorld> shared_with(const HostedWorlds& hosted, HostedWorld recorded) {
  const auto same =
      std::ranges::find_if(hosted, [&](auto& each) { return same_world(*each, recorded); });
  return same != hosted.end() ? *same : std::make_shared<const HostedWorld>(std::move(recorded));
}

stored::Script to_stored(const ScriptSource* script) {
  stored::Script out;
  if (script == nullptr) return out;
  out.set_file(script->file.filename().string());
  out.set_text(script->text);
  for (const auto& [file, text] : script->modules) {
    stored::Module& module = *out.add_modules();
    module.set_file(file);
    module.set_text(text);
  }
  if (script->predicted) *out.mutable_predicted() = to_stored(script->predicted.get());
  return out;
}

std::shared_ptr<const ScriptSource> from_stored(const stored::Script& script) {
  if (script.file().empty()) return nullptr;
  ScriptSource source{script.file(), script.text()};
  for (const stored::Module& module : script.modules())
    source.modules[module.file()] = module.text();
  insist(!script.predicted().has_predicted(), "script");
  source.predicted = from_stored(script.predicted());
  return std::make_shared<const ScriptSource>(std::move(source));
}

stored::Seat to_stored(const SavedSeat& seat) {
  stored::Seat out;
  const Profile& profile = seat.profile;
  out.set_player(number(profile.id));
  out.set_name(profile.name);
  out.set_spectator(profile.spectator);
  out.set_user_id(profile.user_id);
  out.set_data(profile.data);
  out.set_resume_hash(profile.resume.data(), profile.resume.size());
  out.set_holds_save(profile.holds_save);
  out.set_transferred(profile.transferred);
  out.set_entity_slot(seat.entity.slot);
  out.set_entity_generation(seat.entity.generation);
  out.set_spectator_id(static_cast<std::int64_t>(seat.spectator));
  return out;
}

SavedSeat from_stored(const stored::Seat& seat) {
  Profile profile{PlayerId{seat.player()}, seat.name(), seat.spectator(), seat.user_id(),
                  seat.data()};
  profile.transferred = seat.transferred();
  profile.holds_save = seat.holds_save();
  insist(seat.resume_hash().size() == profile.resume.size(), "seat");
  std::ranges::copy(seat.resume_hash(), profile.resume.begin());
  return {std::move(profile),
          {seat.entity_slot(), seat.entity_generation()},
          script::SpectatorId{seat.spectator_id()}};
}

stored::Checkpoint& to_stored(const SavedRoom& room, google::protobuf::Arena& arena) {
  auto& out = *google::protobuf::Arena::CreateMessage<stored::Checkpoint>(&arena);
  out.set_tick(room.state.ticks);
  out.set_events(room.events);
  journal::write_state(room.state, *out.mutable_state());
  for (const SavedSeat& seat : room.seats) *out.add_seats() = to_stored(seat);
  return out;
}

SavedRoom from_stored(const stored::Checkpoint& checkpoint,
                      std::shared_ptr<const ScriptSource> script) {
  SavedRoom room{.state = journal::read_state(checkpoint.state()),
                 .script = std::move(script),
                 .events = checkpoint.events()};
  for (const stored::Seat& seat : checkpoint.seats()) room.seats.push_back(from_stored(seat));
  return room;
}

}  // namespace sidestep::server
