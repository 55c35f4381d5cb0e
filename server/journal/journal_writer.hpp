#pragma once

#include <map>

#include "protocol/journal/journal.pb.h"
#include "server/journal/journal_queue.hpp"
#include "server/journal/retention.hpp"

namespace sidestep::server {

/// One of a room's files. Each can be read without the others.
struct JournalPart {
  std::string file;  ///< Empty until the room has one.
  std::uint64_t sound_bytes = 0;
  std::int64_t opened_ms = 0;  ///< When the room was, since the Unix epoch.
  std::uint32_t number = 0;
};

/// Writes the entries that rooms hand over. It has no thread, so a test can drive it by hand. Only
/// its queue and its metrics are for other threads.
class JournalWriter {
 public:
  /// The disk and the settings must outlive it. Its rooms are committed to the store with that id.
  JournalWriter(Disk& disk, const config::Settings& settings, std::string store_id)
      : disk_{&disk}, settings_{&settings}, store_id_{std::move(store_id)} {}

  /// The room with this seed is being recovered from this file, which its next one is to follow.
  /// What else it is recovered from is left alone until that one is safe.
  void carry_on(std::uint64_t seed, JournalPart part,
                JournalRetention::RecoveryFiles recovery_files) {
    rooms_[seed] = {.part = std::move(part), .recovery_files = std::move(recovery_files)};
  }

  /// Writes all that is waiting. When the disk fails a room, that is logged, and the room starts a
  /// new file as soon as the disk can take one.
  void run();
  /// The last run.
  void finish();

  [[nodiscard]] Disk& disk() { return *disk_; }
  [[nodiscard]] const std::string& store_id() const { return store_id_; }
  [[nodiscard]] JournalQueue& queue() { return queue_; }
  [[nodiscard]] JournalRetention& retention() { return retention_; }
  [[nodiscard]] Metrics& metrics() { return metrics_; }

 private:
  struct RoomJournal {
    std::string name;
    JournalPart part;
    JournalRetention::RecoveryFiles recovery_files;
    std::uint64_t opening_bytes = 0;  ///< Of the latest part that was tried, up to its first step.
    bool writable = false;            ///< The part has all that has happened since it began.
    bool interrupted = false;         ///< It has been said that the room is not being recorded.
    std::shared_ptr<std::atomic<bool>> checkpoint_wanted;
  };

  void write(std::uint64_t seed, const CheckpointEntry& entry);
  void write(std::uint64_t seed, const StepsEntry& entry);
  void write(std::uint64_t seed, const ScriptEntry& entry);
  void write(std::uint64_t seed, const ClosingEntry& entry);
  void write(std::uint64_t seed, const UnrecoverableEntry& entry);
  void append(RoomJournal& room, std::string_view record);
  void begin_part(RoomJournal& room, const CheckpointEntry& entry, std::string_view checkpoint);
  void write_scratch_file(std::string_view bytes);
  [[nodiscard]] stored::Header header_for(const RoomFacts& facts, const JournalPart& part) const;
  void resume_interrupted_rooms();
  void end_parts_if_short_of_space();
  [[nodiscard]] bool is_long_enough(const RoomJournal& room) const;
  const std::string& record_of(const std::shared_ptr<const HostedWorld>& world);
  void interrupt(RoomJournal& room, const std::exception& error);

  Metrics metrics_;
  Disk* disk_;
  const config::Settings* settings_;
  std::string store_id_;
  JournalQueue queue_{settings_->journal};
  JournalRetention retention_{*disk_, settings_->journal, metrics_};
  std::map<std::uint64_t, RoomJournal> rooms_;  ///< By the room's seed.
  std::map<std::weak_ptr<const HostedWorld>, std::string, std::owner_less<>> world_records_;
};

}  // namespace sidestep::server
