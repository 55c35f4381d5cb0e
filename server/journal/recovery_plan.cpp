#include "server/journal/recovery_plan.hpp"

#include <algorithm>

#include "server/core/log.hpp"
#include "server/journal/room_codec.hpp"

namespace sidestep::server {
namespace {

using journal::RecordKind;

/// The place of the last record of that kind that comes before `end`.
std::optional<std::size_t> last_of_kind(const journal::Scan& scan, RecordKind kind,
                                        std::size_t end = SIZE_MAX) {
  for (std::size_t place = std::min(end, scan.records.size()); place > 0; --place) {
    if (scan.records[place - 1].kind == kind) return place - 1;
  }
  return std::nullopt;
}

/// False if no play follows it in its file.
bool add_to_plan(const journal::Record& record, RecoveryPlan& plan) {
  bool play_follows = true;
  if (record.kind == RecordKind::kCheckpoint) {
    const auto checkpoint = journal::parse<stored::CheckpointSummary>(record);
    plan.checkpoint_tick = checkpoint.tick();
    play_follows = !checkpoint.last();
    for (const auto& seat : checkpoint.seats()) plan.people.push_back(from_stored(seat).profile);
  } else if (record.kind == RecordKind::kSteps) {
    const auto steps = journal::parse<stored::Steps>(record);
    for (const stored::Step& step : steps.steps()) {
      plan.ticks += step.has_tick() ? 1 : 0;
      plan.closes = plan.closes || step.note().starts_with(kClosedNote);
      if (step.has_join()) plan.people.push_back(from_stored(step.join()).profile);
    }
  } else if (record.kind != RecordKind::kScript) {
    return true;
  }
  plan.entries.emplace_back(
      RecoveryPlan::Record{record.kind, record.offset, std::string{record.packed}});
  return play_follows;
}

/// Adds the record at `first`, and all the records and gaps after it.
void add_to_plan(const journal::Scan& scan, std::size_t first, RecoveryPlan& plan) {
  auto damage = std::ranges::upper_bound(scan.damage, first, {}, &journal::Damage::place);
  bool play_follows = true;
  for (std::size_t place = first; place < scan.records.size(); ++place) {
    play_follows &= add_to_plan(scan.records[place], plan);
    for (; damage != scan.damage.end() && damage->place == place + 1; ++damage) {
      if (damage->lost && play_follows) plan.entries.emplace_back(RecoveryPlan::Gap{damage->kind});
    }
  }
}

/// Release 1.0 did not name the world in the header, but a room's own name may start with it.
std::shared_ptr<const HostedWorld> likely_world(const stored::Header& header,
                                                const HostedWorlds& hosted) {
  const auto found = std::ranges::find_if(hosted, [&](const auto& world) {
    const std::string& name = world->settings.name;
    if (!header.world().empty()) return name == header.world();
    return hosted.size() == 1 || name == header.room().substr(0, header.room().rfind('-'));
  });
  return found == hosted.end() ? nullptr : *found;
}

}  // namespace

RecoveryPlan RecoveryPlanner::find(FoundRoom& room) {
  std::size_t start = 0;
  std::optional<std::size_t> checkpoint;
  while (!(checkpoint = last_of_kind(room[start].read(*disk_).scan, RecordKind::kCheckpoint))) {
    if (++start == room.size()) throw journal::Unreadable{"it has no sound checkpoint"};
  }
  RecoveryPlan plan{.header = room[start].header, .file = room[start].file.name};
  add_to_plan(room[start].contents->scan, *checkpoint, plan);
  for (std::size_t later = start; later-- > 0;) {
    // It may not begin where the part before it ends, as when the disk failed between them.
    plan.entries.emplace_back(RecoveryPlan::Gap{});
    const journal::Scan& scan = room[later].contents->scan;
    const auto first = std::ranges::find_if(scan.records, [](const journal::Record& record) {
      return record.kind == RecordKind::kScript || record.kind == RecordKind::kSteps;
    });
    add_to_plan(scan, static_cast<std::size_t>(first - scan.records.begin()), plan);
  }
  plan.world = find_world(room, plan);
  if (const HostedWorld* present = world_named(*hosted_, plan.world->settings.name)) {
    plan.present_script = present->script;
  }
  plan.script = find_script(std::span{room}.subspan(start), *checkpoint, plan);
  plan.damaged = std::ranges::any_of(room, &FoundPart::is_damaged);
  return plan;
}

// A room never changes its world, so any of its parts will do.
std::shared_ptr<const HostedWorld> RecoveryPlanner::find_world(FoundRoom& room,
                                                               RecoveryPlan& plan) {
  for (FoundPart& part : room) {
    const journal::Scan& scan = part.read(*disk_).scan;
    const auto world = std::ranges::find(scan.records, RecordKind::kWorld, &journal::Record::kind);
    if (world != scan.records.end()) return decode_world(*world);
  }
  const stored::Header& header = room.front().header;
  std::shared_ptr<const HostedWorld> world = likely_world(header, *hosted_);
  if (!world) throw journal::Unreadable{"its world is lost, and is not among those hosted"};
  if (!header.names_digest().empty() && header.names_digest() != world->names_digest) {
    throw journal::Unreadable{"its world is lost, and the present " + world->settings.name +
                              " has other kinds, areas, layers or levels"};
  }
  plan.in_doubt = true;
  log_warning("room {} has lost its recorded map and settings, and takes the present ones of {}",
              header.room(), world->settings.name);
  return world;
}

std::shared_ptr<const HostedWorld> RecoveryPlanner::decode_world(const journal::Record& record) {
  std::shared_ptr<const HostedWorld>& world = worlds_[std::string{record.packed}];
  if (world) return world;
  HostedWorld recorded = from_stored(journal::parse<stored::World>(record));
  const auto same =
      std::ranges::find_if(*hosted_, [&](auto& each) { return same_world(*each, recorded); });
  world = same != hosted_->end() ? *same : std::make_shared<const HostedWorld>(std::move(recorded));
  return world;
}

/// The checkpoint is in the first of the parts.
std::shared_ptr<const ScriptSource> RecoveryPlanner::find_script(std::span<FoundPart> parts,
                                                                 std::size_t checkpoint,
                                                                 RecoveryPlan& plan) {
  std::size_t end = checkpoint;
  for (FoundPart& part : parts) {
    const journal::Scan& scan = part.read(*disk_).scan;
    const std::optional<std::size_t> script = last_of_kind(scan, RecordKind::kScript, end);
    const auto has_since_lost = [&](std::optional<RecordKind> kind) {
      return script && std::ranges::any_of(scan.damage, [&](const journal::Damage& damage) {
               return damage.lost && damage.kind == kind && damage.place > *script &&
                      damage.place <= end;
             });
    };
    if (has_since_lost(RecordKind::kScript)) break;
    plan.in_doubt |= has_since_lost(std::nullopt);
    if (script) return from_stored(journal::parse<stored::Script>(scan.records[*script]));
    end = SIZE_MAX;
  }
  log_warning("room {} has lost its recorded script, and takes its world's present one, if any",
              plan.header.room());
  plan.in_doubt = true;
  return plan.present_script;
}

}  // namespace sidestep::server
