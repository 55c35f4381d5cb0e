#include "server/journal/stored_rooms.hpp"

#include "script/saves.hpp"
#include "server/core/log.hpp"
#include "server/journal/room_codec.hpp"
#include "server/store/saves.hpp"

namespace sidestep::server {
namespace {

/// Each starts as a file does, and so has its format's version.
std::string lone_record(journal::RecordKind kind, std::string_view message) {
  return journal::file_start() + journal::pack(kind, message, /*is_hasty=*/true);
}

journal::Record record_in(std::string_view bytes, journal::RecordKind kind) {
  const journal::Scan scan = journal::scan(bytes);
  if (scan.records.size() != 1 || scan.records[0].kind != kind) {
    throw journal::Unreadable{"one of its records is missing or cut short"};
  }
  return scan.records[0];
}

/// A large map takes seconds to encode, so that is done once for as long as its owner lasts.
const Asset& asset_of(const std::shared_ptr<const void>& owner, journal::RecordKind kind,
                      const std::function<std::string()>& encode) {
  thread_local std::map<std::weak_ptr<const void>, Asset, std::owner_less<>> assets;
  if (const auto found = assets.find(owner); found != assets.end()) return found->second;
  std::erase_if(assets, [](const auto& entry) { return entry.first.expired(); });
  std::string record = lone_record(kind, encode());
  std::string digest = to_hex(digest_of(record));
  return assets[owner] = {std::move(digest), std::move(record)};
}

const Asset& world_asset(const std::shared_ptr<const HostedWorld>& world) {
  return asset_of(world, journal::RecordKind::kWorld,
                  [&] { return to_stored(*world).SerializeAsString(); });
}

const Asset& script_asset(const std::shared_ptr<const ScriptSource>& script) {
  return asset_of(script, journal::RecordKind::kScript,
                  [&] { return to_stored(script.get()).SerializeAsString(); });
}

HostedWorld read_world(Database& database, std::string_view digest) {
  const std::string bytes = read_asset(database, digest);
  return from_stored(journal::parse<stored::World>(record_in(bytes, journal::RecordKind::kWorld)));
}

void add_record(RecoveryPlan& plan, const journal::Record& record) {
  plan.entries.emplace_back(
      RecoveryPlan::Record{record.kind, record.offset, std::string{record.packed}});
}

RecoveryPlan plan_of_checkpoint(Database& database, const StoredRoom& room,
                                std::shared_ptr<const HostedWorld> world) {
  const journal::Record checkpoint = record_in(room.checkpoint, journal::RecordKind::kCheckpoint);
  const auto summary = journal::parse<stored::CheckpointSummary>(checkpoint);
  const stored::Header& header = summary.header();
  const std::string script = read_asset(database, room.script_digest);
  RecoveryPlan plan{.source = RecoveryPlan::Source::kStore,
                    .header = header,
                    .limits = limits_for_playback(header.limits()),
                    .facts = {header.room(), header.named(), header.seed(), std::move(world)},
                    .script = from_stored(journal::parse<stored::Script>(
                        record_in(script, journal::RecordKind::kScript))),
                    .file = "the store",
                    .checkpoint_tick = summary.tick()};
  for (const stored::Seat& seat : summary.seats()) {
    const SavedSeat read = from_stored(seat);
    plan.people.push_back(read.profile);
    if (read.profile.holds_save && read.entity) plan.saves.set(read.profile.user_id, sim::Table{});
  }
  add_record(plan, checkpoint);
  return plan;
}

/// Reads them, whatever the limit on a save has become, and claims them for the room.
void plan_saves(Database& database, const StoredRoom& room, RecoveryPlan& plan) {
  std::vector<std::string> holders;
  for (const auto& [key, empty] : plan.saves) holders.push_back(std::get<std::string>(key));
  for (const std::string& user_id : holders) {
    auto save = read_save(database, user_id, std::numeric_limits<std::int32_t>::max());
    if (const auto* fault = std::get_if<std::string>(&save)) {
      throw journal::Unreadable{fmt::format("the save of {} cannot be read: {}", user_id, *fault)};
    }
    plan.saves.set(user_id, std::get<sim::Table>(std::move(save)));
  }
  set_claims(database, room.uid, holders);
}

// Nothing has left the room since its checkpoint, so it is safe to do without any of them.
void plan_steps(Database& database, const StoredRoom& room, RecoveryPlan& plan) {
  const std::vector<std::string> all_steps = read_steps(database, room.uid);
  if (all_steps.empty()) return;
  try {
    if (plan.header.rules_version() != journal::kRulesVersion) {
      throw journal::Unreadable{"they ran under other rules"};
    }
    for (const std::string& bytes : all_steps) {
      const journal::Record record = record_in(bytes, journal::RecordKind::kSteps);
      const auto steps = journal::parse<stored::Steps>(record);
      for (const stored::Step& step : steps.steps()) {
        plan.ticks += step.has_tick() ? 1 : 0;
        if (step.has_join()) plan.people.push_back(from_stored(step.join()).profile);
      }
      add_record(plan, record);
    }
  } catch (const journal::Unreadable& error) {
    log_warning("room {} does without its last steps, in which nothing left it: {}", room.name,
                error.what());
  }
}

}  // namespace

void leave_out_saves(SavedRoom& saved) {
  sim::Table of_nobody;
  for (const auto& [key, save] : script::all_saves(saved.state.host_data)) {
    if (!std::holds_alternative<std::string>(key)) of_nobody.set(sim::view_of(key), save);
  }
  script::set_all_saves(saved.state.host_data, std::move(of_nobody));
}

std::string seats_field(const std::vector<SavedSeat>& seats) {
  stored::Checkpoint part;
  for (const SavedSeat& seat : seats) *part.add_seats() = to_stored(seat);
  return part.SerializeAsString();
}

StoredRoom to_stored_room(const RoomFacts& facts, const SavedRoom& saved,
                          std::string_view more_seats, const stored::Tick& inputs,
                          const config::Limits& limits) {
  google::protobuf::Arena arena;
  stored::Checkpoint& checkpoint = to_stored(saved, arena);
  *checkpoint.mutable_header() = header_of(facts, limits);
  *checkpoint.mutable_inputs() = inputs;
  std::string bytes;
  bytes.reserve(checkpoint.ByteSizeLong() + more_seats.size());
  checkpoint.AppendToString(&bytes);
  bytes += more_seats;
  return {uid_of_room(facts.seed),
          facts.world->settings.name,
          facts.name,
          script::room_status(saved.state.host_data).is_private,
          world_asset(facts.world).digest,
          script_asset(saved.script).digest,
          lone_record(journal::RecordKind::kCheckpoint, bytes)};
}

void put_room_and_assets(Database& database, const StoredRoom& room,
                         const std::shared_ptr<const HostedWorld>& world,
                         const std::shared_ptr<const ScriptSource>& script) {
  const bool world_is_new = add_asset(database, world_asset(world));
  const bool script_is_new = add_asset(database, script_asset(script));
  put_room(database, room);
  if (world_is_new || script_is_new) delete_unused_assets(database);
}

std::string steps_record(std::string_view steps) {
  return lone_record(journal::RecordKind::kSteps, steps);
}

std::string arrival_record(const Arrival& arrival) {
  stored::Arrival out;
  *out.mutable_seat() = to_stored(SavedSeat{arrival.profile});
  out.set_world(arrival.world);
  out.set_room(arrival.room);
  out.set_is_private(arrival.is_private);
  return out.SerializeAsString();
}

std::list<RecoveryPlan> plan_stored_rooms(Database& database, const HostedWorlds& worlds) {
  std::list<RecoveryPlan> plans;
  std::map<std::string, std::shared_ptr<const HostedWorld>> by_digest;
  for (const StoredRoom& room : take_up_open_rooms(database)) {
    try {
      std::shared_ptr<const HostedWorld>& world = by_digest[room.world_digest];
      if (!world) world = shared_with(worlds, read_world(database, room.world_digest));
      RecoveryPlan plan = plan_of_checkpoint(database, room, world);
      plan_saves(database, room, plan);
      plan_steps(database, room, plan);
      plans.push_back(std::move(plan));
    } catch (const journal::Unreadable& error) {
      log_error("room {} cannot be recovered, and is left in the store, asleep: {}", room.name,
                error.what());
      end_room(database, room.uid, /*sleeps=*/true);
    }
  }
  return plans;
}

RecoveryPlan plan_waking(Database& database, const StoredRoom& room,
                         const std::shared_ptr<const HostedWorld>& present) {
  std::shared_ptr<const HostedWorld> world = present;
  if (room.world_digest != world_asset(present).digest) {
    HostedWorld recorded = read_world(database, room.world_digest);
    // Its speeds and its timers are in ticks.
    const int tick_rate = recorded.settings.tick_rate;
    recorded.settings = present->settings;
    recorded.settings.tick_rate = tick_rate;
    world = shared_with({present}, std::move(recorded));
  }
  RecoveryPlan plan = plan_of_checkpoint(database, room, world);
  plan.source = RecoveryPlan::Source::kSleep;
  return plan;
}

std::vector<Arrival> find_arrivals(Database& database) {
  std::vector<Arrival> arrivals;
  for (const std::string& bytes : read_arrivals(database)) {
    try {
      stored::Arrival read;
      if (!read.ParseFromString(bytes)) throw journal::Unreadable{"it does not parse"};
      arrivals.push_back(
          {from_stored(read.seat()).profile, read.world(), read.room(), read.is_private()});
    } catch (const journal::Unreadable& error) {
      log_error("a transfer cannot be read, and is left in the store: {}", error.what());
    }
  }
  return arrivals;
}

}  // namespace sidestep::server
