#include "server/journal/recovery.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include "server/core/log.hpp"
#include "server/journal/room_recovery.hpp"

namespace sidestep::server {
namespace {

/// Decides, for each room in the folder, whether it comes back and what becomes of its files.
class Triage {
 public:
  Triage(Disk& disk, const HostedWorlds& worlds, const config::Limits& limits,
         JournalWriter& writer)
      : disk_{disk}, limits_{limits}, writer_{writer}, planner_{disk, worlds} {}

  /// Null if the room stays away. Give it the newest room first.
  std::unique_ptr<RoomRecovery> take_up(FoundRoom& room) {
    FoundPart& newest = room.front();
    // An earlier part would bring the room back as it no longer is, and hide this one for good.
    if (newest.unreadable) return nullptr;
    std::erase_if(room, [](const FoundPart& part) { return part.unreadable; });
    std::string why_not;
    try {
      if (!has_closed(newest)) {
        if (auto recovery = prepare(room)) return recovery;
      }
    } catch (const std::system_error& error) {
      log_error("room {} is not recovered, since a journal cannot be read; it is left as it is: {}",
                newest.header.room(), error.what());
      return nullptr;
    } catch (const std::exception& error) {
      why_not = error.what();
      log_error("room {} is lost: {}", newest.header.room(), why_not);
    }
    // Oldest first, so that a crash meanwhile leaves no unfinished part as the newest.
    for (FoundPart& part : room | std::views::drop(1) | std::views::reverse) retire(part);
    if (why_not.empty()) {
      retire(newest);
    } else {
      writer_.retention().set_aside(newest.file.name,
                                    newest.is_damaged() ? newest.contents->fault : why_not);
    }
    return nullptr;
  }

 private:
  static bool ends_with_end_record(const journal::Scan& scan) {
    return !scan.records.empty() && scan.records.back().kind == journal::RecordKind::kEnd;
  }

  bool has_closed(FoundPart& newest) const {
    // A player could make a record end like an end mark. But release 1.0, whose headers name no
    // world, left nothing else to go by, and its files are too many to read.
    if (newest.marked_closed || (newest.has_end_mark && newest.header.world().empty())) return true;
    return newest.has_end_mark = ends_with_end_record(newest.read(disk_).scan);
  }

  std::unique_ptr<RoomRecovery> prepare(FoundRoom& room) {
    RecoveryPlan plan = planner_.find(room);
    if (plan.closes) return nullptr;
    if (!names_.emplace(plan.world->settings.name, plan.header.room()).second) {
      log_warning("the room in {} is not recovered, since a later one has its name", plan.file);
      return nullptr;
    }
    auto recovery = std::make_unique<RoomRecovery>(std::move(plan), limits_);
    hand_over(room);
    return recovery;
  }

  void hand_over(FoundRoom& room) {
    const FoundPart& newest = room.front();
    JournalRetention::RecoveryFiles recovery_files;
    for (FoundPart& part : room) {
      if (part.is_damaged()) {
        log_error("{} is damaged, and will be set aside: {}", part.file.name, part.contents->fault);
        recovery_files.damaged[part.file.name] = part.contents->fault;
      } else if (&part == &newest) {
        log_torn_tail(part);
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

  static void log_torn_tail(const FoundPart& part) {
    const std::size_t torn = part.contents->bytes.size() - part.contents->scan.sound_bytes;
    if (torn > 0) log_warning("{}: a torn tail of {} bytes is cut off", part.file.name, torn);
  }

  /// For a file that no room will be recovered from.
  void retire(FoundPart& part) {
    JournalRetention& retention = writer_.retention();
    if (part.has_end_mark && !part.is_damaged()) return retention.put_finished(part.file);
    try {
      const journal::Scan& scan = part.read(disk_).scan;
      if (part.is_damaged()) return retention.set_aside(part.file.name, part.contents->fault);
      retention.finish(part.file.name,
                       ends_with_end_record(scan) ? scan.records.back().offset : scan.sound_bytes);
    } catch (const std::exception& error) {
      log_error("a journal cannot be read, and is left as it is: {}", error.what());
    }
  }

  Disk& disk_;
  const config::Limits& limits_;
  JournalWriter& writer_;
  RecoveryPlanner planner_;
  std::set<std::pair<std::string, std::string>> names_;  ///< Of the rooms that come back, by world.
};

}  // namespace

Recovery::Recovery(Disk& disk, const HostedWorlds& worlds, const config::Limits& limits,
                   JournalWriter& writer)
    : writer_{&writer} {
  Triage triage{disk, worlds, limits, writer};
  for (FoundRoom& room : survey_folder(disk, writer.retention())) {
    if (auto recovery = triage.take_up(room)) waiting_.push_front(std::move(recovery));
    room.clear();  // It may hold whole files.
  }
  for (const auto& room : waiting_) expected_.push_back({room->facts(), room->people()});
}

Recovery::~Recovery() = default;

bool Recovery::take_turn(const std::function<bool()>& goes_on) {
  std::unique_lock lock{mutex_};
  if (waiting_.empty()) return false;
  std::unique_ptr<RoomRecovery> room = std::move(waiting_.front());
  waiting_.pop_front();
  lock.unlock();
  try {
    while (room->advance()) {
      if (goes_on()) continue;
      lock.lock();
      waiting_.push_back(std::move(room));
      return true;
    }
    auto saved = std::make_shared<SavedRoom>(room->finish());
    writer_->metrics().rooms_recovered.add();
    outcomes_.post({room->facts(), std::move(saved)});
  } catch (const std::exception& error) {
    log_error("room {} is lost: {}", room->facts().name, error.what());
    writer_->queue().post({room->facts().seed, 0, UnrecoverableEntry{error.what()}});
    outcomes_.post({room->facts(), nullptr});
  }
  return true;
}

}  // namespace sidestep::server
