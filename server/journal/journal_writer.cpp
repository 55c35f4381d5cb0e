#include "server/journal/journal_writer.hpp"

#include <algorithm>

#include "protocol/journal/records.hpp"
#include "server/core/log.hpp"
#include "server/journal/file_names.hpp"
#include "server/journal/room_codec.hpp"

namespace sidestep::server {
namespace {

using journal::RecordKind;

// A file gets its name only once it is whole up to its first checkpoint.
constexpr const char* kUnfinishedFile = "next.tmp";
constexpr std::size_t kFinishesPerRun = 4;
// For rooms that open or grow before parts can be ended.
constexpr std::uint64_t kSpareBytes = 4 << 20;

std::string pack_message(RecordKind kind, const google::protobuf::MessageLite& message) {
  return journal::pack(kind, message.SerializeAsString());
}

}  // namespace

void JournalWriter::run() {
  for (JournalEntry& entry : queue_.entries.take_all()) {
    std::visit([&](const auto& content) { write(entry.seed, content); }, entry.content);
    entry.content = ClosingEntry{};  // Its memory is no longer counted.
    queue_.queued_bytes -= entry.bytes;
  }
  retention_.tidy(kFinishesPerRun);
  resume_interrupted_rooms();
  end_parts_if_short_of_space();
  std::erase_if(world_records_, [](const auto& entry) { return entry.first.expired(); });
  ++queue_.rounds;
}

void JournalWriter::finish() {
  run();
  retention_.tidy(SIZE_MAX);
}

/// Without the part's number.
stored::Header JournalWriter::header_for(const RoomFacts& facts, const JournalPart& part) const {
  stored::Header header = header_of(facts, settings_->limits);
  header.set_opened_ms(part.opened_ms);
  header.set_store(store_id_);
  return header;
}

// A checkpoint takes a room's time, so none is asked for until a trial shows that it would fit.
void JournalWriter::resume_interrupted_rooms() {
  std::vector<std::pair<std::uint64_t, std::uint64_t>> waiting;  // Opening bytes, and seed.
  for (const auto& [seed, room] : rooms_) {
    if (room.interrupted && !*room.checkpoint_wanted)
      waiting.emplace_back(room.opening_bytes, seed);
  }
  std::ranges::sort(waiting);
  for (const auto& [opening_bytes, seed] : waiting) {
    try {
      write_scratch_file(std::string(opening_bytes, '\0'));
      disk_->remove(kUnfinishedFile);
    } catch (const std::system_error&) {
      return;
    }
    *rooms_.at(seed).checkpoint_wanted = true;
  }
}

// Once open files had filled the disk, none could end, since that takes space for the next.
void JournalWriter::end_parts_if_short_of_space() {
  std::uint64_t needed_bytes = kSpareBytes;
  for (const auto& [seed, room] : rooms_) needed_bytes += 3 * room.opening_bytes;
  if (retention_.reserve(needed_bytes)) return;
  for (const auto& [seed, room] : rooms_) {
    if (room.writable && is_long_enough(room)) *room.checkpoint_wanted = true;
  }
}

void JournalWriter::write_scratch_file(std::string_view bytes) {
  try {
    retention_.with_space([&] { disk_->write(kUnfinishedFile, bytes); });
  } catch (const std::system_error&) {
    disk_->remove(kUnfinishedFile);  // Its space may be enough for another room's steps.
    throw;
  }
}

void JournalWriter::write(std::uint64_t seed, const CheckpointEntry& entry) {
  RoomJournal& room = rooms_[seed];
  room.name = entry.facts.name;
  room.checkpoint_wanted = entry.another_wanted;
  if (room.part.file.empty()) {
    const auto since_epoch = disk_->now().time_since_epoch();
    room.part.opened_ms = std::chrono::floor<std::chrono::milliseconds>(since_epoch).count();
  }
  if (entry.after_gap) {
    room.writable = false;
    room.interrupted = true;
  }
  try {
    google::protobuf::Arena arena;
    stored::Checkpoint& stored = to_stored(entry.room, arena);
    *stored.mutable_header() = header_for(entry.facts, room.part);
    stored.set_last(entry.last);
    const std::string checkpoint = pack_message(RecordKind::kCheckpoint, stored);
    append(room, checkpoint);
    if (!room.writable || (!entry.last && is_long_enough(room)))
      begin_part(room, entry, checkpoint);
  } catch (const std::exception& error) {
    interrupt(room, error);
  }
}

void JournalWriter::write(std::uint64_t seed, const StepsEntry& entry) {
  append(rooms_[seed], journal::pack(RecordKind::kSteps, entry.steps));
}

void JournalWriter::write(std::uint64_t seed, const ScriptEntry& entry) {
  append(rooms_[seed], pack_message(RecordKind::kScript, to_stored(entry.script.get())));
}

void JournalWriter::write(std::uint64_t seed, const ClosingEntry& entry) {
  RoomJournal room = std::move(rooms_.extract(seed).mapped());
  if (entry.saved || room.part.file.empty()) return;
  retention_.close({room.part.file, room.part.sound_bytes, std::move(room.recovery_files)});
}

void JournalWriter::write(std::uint64_t seed, const UnrecoverableEntry& entry) {
  if (!rooms_.contains(seed)) return;
  RoomJournal room = std::move(rooms_.extract(seed).mapped());
  room.recovery_files.damaged[room.part.file] = entry.why;
  retention_.dispose_of(room.recovery_files);
}

void JournalWriter::append(RoomJournal& room, std::string_view record) {
  if (!room.writable) return;
  try {
    retention_.with_space([&, torn = false]() mutable {
      if (std::exchange(torn, true)) disk_->truncate(room.part.file, room.part.sound_bytes);
      disk_->append(room.part.file, record);
    });
    room.part.sound_bytes += record.size();
    retention_.put(room.part.file, room.part.sound_bytes);
    metrics_.journal_bytes.add(record.size());
  } catch (const std::system_error& error) {
    interrupt(room, error);
  }
}

void JournalWriter::begin_part(RoomJournal& room, const CheckpointEntry& entry,
                               std::string_view checkpoint) {
  JournalPart part = room.part;
  stored::Header header = header_for(entry.facts, part);
  do {
    header.set_part(++part.number);
    part.file = file_name_of(header);
  } while (retention_.has(part.file));

  std::string opening = journal::file_start();
  opening += pack_message(RecordKind::kHeader, header);
  opening += record_of(entry.facts.world);
  opening += pack_message(RecordKind::kScript, to_stored(entry.room.script.get()));
  opening += checkpoint;
  part.sound_bytes = room.opening_bytes = opening.size();
  write_scratch_file(opening);
  retention_.with_space([&] { disk_->rename(kUnfinishedFile, part.file); });

  retention_.put(part.file, part.sound_bytes);
  metrics_.journal_bytes.add(opening.size());
  if (!room.part.file.empty()) {
    retention_.supersede(
        {room.part.file, room.part.sound_bytes, std::exchange(room.recovery_files, {}), part.file});
  }
  if (std::exchange(room.interrupted, false)) {
    log_info("room {} is being recorded again, in {}", room.name, part.file);
  }
  room.part = std::move(part);
  room.writable = true;
}

// Only a finished file can be deleted, so when open ones take all the space they end early.
bool JournalWriter::is_long_enough(const RoomJournal& room) const {
  const std::uint64_t grown_bytes = room.part.sound_bytes - room.opening_bytes;
  return grown_bytes >= static_cast<std::uint64_t>(settings_->journal.file_bytes) ||
         (retention_.is_short_of_space() && grown_bytes > room.opening_bytes);
}

const std::string& JournalWriter::record_of(const std::shared_ptr<const HostedWorld>& world) {
  std::string& record = world_records_[world];
  if (record.empty()) record = pack_message(RecordKind::kWorld, to_stored(*world));
  return record;
}

void JournalWriter::interrupt(RoomJournal& room, const std::exception& error) {
  room.writable = false;
  room.interrupted = true;
  metrics_.journal_failures[JournalFailure::kDisk].add();
  log_error("room {} is NOT being recorded, so its replay will have a gap: {}", room.name,
            error.what());
}

}  // namespace sidestep::server
