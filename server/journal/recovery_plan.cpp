#include "server/journal/recovery_plan.hpp"

#include <algorithm>

#include "server/core/log.hpp"
#include "server/journal/room_codec.hpp"
#include "server/journal/survey.hpp"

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

/// The checkpoint is in the first of the parts.
std::shared_ptr<const ScriptSource> find_script(const Disk& disk, std::span<FoundPart> parts,
                                                std::size_t checkpoint, RecoveryPlan& plan) {
  std::size_t end = checkpoint;
  for (FoundPart& part : parts) {
    const journal::Scan& scan = part.read(disk).scan;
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

/// Decides, for each room in the folder, whether it comes back and what becomes of its files.
class RecoveryPlanner {
 public:
  RecoveryPlanner(JournalWriter& writer, const HostedWorlds& worlds, const config::Limits& limits,
                  const std::list<RecoveryPlan>& stored)
      : disk_{writer.disk()}, hosted_{worlds}, limits_{limits}, writer_{writer} {
    for (const RecoveryPlan& plan : stored) {
      stored_seeds_.insert(plan.facts.seed);
      names_.emplace(plan.facts.world->settings.name, plan.facts.name);
    }
  }

  /// Nothing if the room stays away. Give it the newest room first.
  std::optional<RecoveryPlan> take_up(FoundRoom& room) {
    FoundPart& newest = room.front();
    // An earlier part would bring the room back as it no longer is, and hide this one for good.
    if (newest.unreadable) return std::nullopt;
    std::erase_if(room, [](const FoundPart& part) { return part.unreadable; });
    const bool is_open_in_store = stored_seeds_.erase(newest.header.seed()) > 0;
    std::string why_not;
    try {
      if (is_open_in_store && !has_closed(newest)) {
        newest.read(disk_);
        hand_over(room);
        return std::nullopt;
      }
      if (!is_open_in_store && !was_committed(room) && !has_closed(newest)) {
        if (auto plan = prepare(room)) return plan;
      }
    } catch (const std::system_error& error) {
      log_error("a journal of room {} cannot be read, and its files are left as they are: {}",
                newest.header.room(), error.what());
      return std::nullopt;
    } catch (const std::exception& error) {
      why_not = error.what();
      if (!is_open_in_store) log_error("room {} is lost: {}", newest.header.room(), why_not);
    }
    // Oldest first, so that a crash meanwhile leaves no unfinished part as the newest.
    for (std::size_t at = room.size() - 1; at > 0; --at) retire(room[at]);
    if (why_not.empty()) {
      retire(newest);
    } else {
      writer_.retention().set_aside(newest.file.name,
                                    newest.is_damaged() ? newest.contents->fault : why_not);
    }
    return std::nullopt;
  }

 private:
  // Such a room's journal may be behind its saves, and may not know that it has closed.
  [[nodiscard]] bool was_committed(const FoundRoom& room) const {
    return std::ranges::any_of(
        room, [&](const FoundPart& part) { return part.header.store() == writer_.store_id(); });
  }

  /// Reads only as many parts as it must. Throws journal::Unreadable if too little is left of them,
  /// and std::system_error.
  RecoveryPlan read_plan(FoundRoom& room) {
    std::size_t start = 0;
    std::optional<std::size_t> checkpoint;
    while (!(checkpoint = last_of_kind(room[start].read(disk_).scan, RecordKind::kCheckpoint))) {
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
    plan.facts = {plan.header.room(), plan.header.named(), plan.header.seed(),
                  find_world(room, plan)};
    if (const HostedWorld* present = world_named(hosted_, plan.facts.world->settings.name)) {
      plan.present_script = present->script;
    }
    plan.script = find_script(disk_, std::span{room}.subspan(start), *checkpoint, plan);
    plan.damaged = std::ranges::any_of(room, &FoundPart::is_damaged);
    return plan;
  }

  // A room never changes its world, so any of its parts will do.
  std::shared_ptr<const HostedWorld> find_world(FoundRoom& room, RecoveryPlan& plan) {
    for (FoundPart& part : room) {
      const journal::Scan& scan = part.read(disk_).scan;
      const auto world =
          std::ranges::find(scan.records, RecordKind::kWorld, &journal::Record::kind);
      if (world != scan.records.end()) return decode_world(*world);
    }
    const stored::Header& header = room.front().header;
    std::shared_ptr<const HostedWorld> world = likely_world(header, hosted_);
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

  /// Rooms with the same map and settings share one world, which is a hosted one if it can be.
  std::shared_ptr<const HostedWorld> decode_world(const journal::Record& record) {
    std::shared_ptr<const HostedWorld>& world = worlds_[std::string{record.packed}];
    if (!world) world = shared_with(hosted_, from_stored(journal::parse<stored::World>(record)));
    return world;
  }

  static bool ends_with_end_record(const journal::Scan& scan) {
    return !scan.records.empty() && scan.records.back().kind == journal::RecordKind::kEnd;
  }

  bool has_closed(FoundPart& newest) const {
    // A player could make a record end like an end mark. But release 1.0, whose headers name no
    // world, left nothing else to go by, and its files are too many to read.
    if (newest.marked_closed || (newest.has_end_mark && newest.header.world().empty())) return true;
    return newest.has_end_mark = ends_with_end_record(newest.read(disk_).scan);
  }

  std::optional<RecoveryPlan> prepare(FoundRoom& room) {
    RecoveryPlan plan = read_plan(room);
    if (plan.closes) return std::nullopt;
    if (!names_.emplace(plan.facts.world->settings.name, plan.header.room()).second) {
      log_warning("the room in {} is not recovered, since a later one has its name", plan.file);
      return std::nullopt;
    }
    plan.limits =
        limits_for_playback(plan.header.has_limits() ? plan.header.limits() : to_stored(limits_));
    hand_over(room);
    return plan;
  }

  void hand_over(FoundRoom& room) {
    const FoundPart& newest = room.front();
    JournalRetention::RecoveryFiles recovery_files;
    for (FoundPart& part : room) {
      if (part.is_damaged()) {
        log_error("{} is damaged, and will be set aside: {}", part.file.name, part.contents->fault);
        recovery_files.damaged[part.file.name] = part.contents->fault;
      } else if (&part == &newest) {
        const std::size_t torn = part.contents->bytes.size() - part.contents->scan.sound_bytes;
        if (torn > 0) log_warning("{}: a torn tail of {} bytes is cut off", part.file.name, torn);
      } else {
        if (part.contents && newest.is_damaged()) {
          writer_.retention().hold(part.file.name);
          recovery_files.held.push_back(part.file.name);
        }
        retire(part);
      }
    }
    const stored::Header& header = newest.header;
    writer_.carry_on(
        header.seed(),
        {newest.file.name, newest.contents->scan.sound_bytes, header.opened_ms(), header.part()},
        std::move(recovery_files));
  }

  /// For a file that no room will be recovered from.
  void retire(FoundPart& part) {
    JournalRetention& retention = writer_.retention();
    if (part.has_end_mark && !part.is_damaged()) return retention.put_finished(part.file);
    try {
      const journal::Scan& scan = part.read(disk_).scan;
      if (part.is_damaged()) return retention.set_aside(part.file.name, part.contents->fault);
      retention.finish({part.file.name, ends_with_end_record(scan) ? scan.records.back().offset
                                                                   : scan.sound_bytes});
    } catch (const std::exception& error) {
      log_error("a journal cannot be read, and is left as it is: {}", error.what());
    }
  }

  Disk& disk_;
  const HostedWorlds& hosted_;
  const config::Limits& limits_;
  JournalWriter& writer_;
  std::set<std::uint64_t> stored_seeds_;
  std::map<std::string, std::shared_ptr<const HostedWorld>> worlds_;  ///< By their record.
  std::set<std::pair<std::string, std::string>> names_;  ///< Of the rooms that come back, by world.
};

}  // namespace

std::list<RecoveryPlan> plan_recoveries(JournalWriter& writer, const HostedWorlds& worlds,
                                        const config::Limits& limits,
                                        const std::list<RecoveryPlan>& stored) {
  RecoveryPlanner planner{writer, worlds, limits, stored};
  std::list<RecoveryPlan> plans;
  for (FoundRoom& room : survey_folder(writer.disk(), writer.retention())) {
    if (auto plan = planner.take_up(room)) plans.push_front(std::move(*plan));
    room.clear();  // It may hold whole files.
  }
  return plans;
}

}  // namespace sidestep::server
