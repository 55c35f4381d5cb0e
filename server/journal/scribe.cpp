#include "server/journal/scribe.hpp"

#include <fmt/chrono.h>

#include <algorithm>

#include "protocol/journal/records.hpp"
#include "server/journal/room_codec.hpp"
#include "server/log/log.hpp"

namespace sidestep::server {
namespace {

using journal::RecordKind;

// A file gets its name only once it is whole up to its first checkpoint.
constexpr const char* kUnfinishedFile = "next.tmp";
constexpr std::size_t kFinishesPerRun = 4;

std::string pack_message(RecordKind kind, const google::protobuf::MessageLite& message) {
  return journal::pack(kind, message.SerializeAsString());
}

std::string file_name_of(const RoomFacts& room, const JournalPart& part) {
  constexpr std::size_t kLongestRoomName = 64;
  std::string name = room.name.substr(0, kLongestRoomName);
  std::ranges::replace_if(
      name, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '-'; }, '_');
  return fmt::format("{:%Y%m%dT%H%M%SZ}-{}-{:08x}-{:04}.journal",
                     fmt::gmtime(static_cast<std::time_t>(part.opened_ms / 1000)), name,
                     room.seed >> 32, part.number);
}

stored::Header header_of(const RoomFacts& room, const JournalPart& part,
                         const config::Limits& limits) {
  stored::Header header;
  header.set_rules_version(journal::kRulesVersion);
  header.set_room(room.name);
  header.set_named(room.named);
  header.set_seed(room.seed);
  header.set_opened_ms(part.opened_ms);
  header.set_part(part.number);
  *header.mutable_limits() = to_stored(limits);
  return header;
}

}  // namespace

Scribe::Scribe(Disk& disk, const config::Settings& settings)
    : disk_{&disk},
      settings_{&settings},
      queue_{settings.journal},
      shelf_{disk, settings.journal} {}

void Scribe::carry_on(std::uint64_t seed, JournalPart part) { books_[seed].part = std::move(part); }

void Scribe::run() {
  for (JournalPage& page : queue_.pages.take_all()) {
    std::visit([&](const auto& content) { write(page.seed, content); }, page.content);
    page.content = ClosingPage{};  // Its memory is no longer counted.
    queue_.queued_bytes -= page.bytes;
  }
  shelf_.tidy(kFinishesPerRun);
  std::erase_if(world_records_, [](const auto& entry) { return entry.first.expired(); });
  ++queue_.rounds;
}

bool Scribe::finish() {
  run();
  for (const std::string& file : std::exchange(saved_files_, {})) {
    try {
      disk_->sync(file);
    } catch (const std::system_error& error) {
      all_saved_ = false;
      log_error("a room may NOT have been saved: {}", error.what());
    }
  }
  shelf_.tidy(SIZE_MAX);
  return all_saved_;
}

void Scribe::write(std::uint64_t seed, const CheckpointPage& page) {
  Book& book = books_[seed];
  book.room = page.facts.name;
  if (page.after_gap) {
    book.writable = false;
    book.interrupted = true;
  }
  try {
    const std::string checkpoint = pack_message(RecordKind::kCheckpoint, to_stored(page.room));
    append(book, checkpoint);
    if (!book.writable || (!page.last && is_long_enough(book))) begin_part(book, page, checkpoint);
  } catch (const std::exception& error) {
    book.writable = false;
    report(book, error);
  }
}

void Scribe::write(std::uint64_t seed, const StepsPage& page) {
  append(books_[seed], journal::pack(RecordKind::kSteps, page.steps));
}

void Scribe::write(std::uint64_t seed, const ScriptPage& page) {
  append(books_[seed], pack_message(RecordKind::kScript, to_stored(page.script.get())));
}

void Scribe::write(std::uint64_t seed, const ClosingPage& page) {
  const Book book = std::move(books_.extract(seed).mapped());
  if (!page.saved) {
    if (!book.part.file.empty()) shelf_.finish(book.part.file, book.part.sound_bytes);
  } else if (book.writable) {
    saved_files_.push_back(book.part.file);
  } else {
    all_saved_ = false;
    log_error("room {} was NOT saved; it can come back only as it was last recorded", book.room);
  }
}

void Scribe::append(Book& book, std::string_view record) {
  if (!book.writable) return;
  try {
    disk_->append(book.part.file, record);
    book.part.sound_bytes += record.size();
    shelf_.put(book.part.file, book.part.sound_bytes);
    metrics_.journal_bytes.add(record.size());
  } catch (const std::system_error& error) {
    book.writable = false;
    report(book, error);
  }
}

void Scribe::begin_part(Book& book, const CheckpointPage& page, std::string_view checkpoint) {
  JournalPart part = book.part;
  if (part.file.empty()) {
    const auto since_epoch = disk_->now().time_since_epoch();
    part.opened_ms = std::chrono::floor<std::chrono::milliseconds>(since_epoch).count();
  }
  do {
    ++part.number;
    part.file = file_name_of(page.facts, part);
  } while (shelf_.has(part.file));

  std::string opening = journal::file_start();
  opening += pack_message(RecordKind::kHeader, header_of(page.facts, part, settings_->limits));
  opening += record_of(page.facts.world);
  opening += pack_message(RecordKind::kScript, to_stored(page.room.script.get()));
  opening += checkpoint;
  disk_->write(kUnfinishedFile, opening);
  disk_->rename(kUnfinishedFile, part.file);

  part.sound_bytes = book.opening_bytes = opening.size();
  shelf_.put(part.file, part.sound_bytes);
  metrics_.journal_bytes.add(opening.size());
  if (!book.part.file.empty()) shelf_.supersede(book.part.file, book.part.sound_bytes, part.file);
  if (std::exchange(book.interrupted, false)) {
    log_info("room {} is being recorded again, in {}", book.room, part.file);
  }
  book.part = std::move(part);
  book.writable = true;
}

// Only a finished file can be deleted, so when open ones take all the space they end early.
bool Scribe::is_long_enough(const Book& book) const {
  const std::uint64_t grown_bytes = book.part.sound_bytes - book.opening_bytes;
  return grown_bytes >= static_cast<std::uint64_t>(settings_->journal.file_bytes) ||
         (shelf_.overflows() && grown_bytes > book.opening_bytes);
}

const std::string& Scribe::record_of(const std::shared_ptr<const HostedWorld>& world) {
  std::string& record = world_records_[world];
  if (record.empty()) record = pack_message(RecordKind::kWorld, to_stored(*world));
  return record;
}

void Scribe::report(Book& book, const std::exception& error) {
  book.interrupted = true;
  metrics_.journal_failures[JournalFailure::kDisk].add();
  log_error("room {} is NOT being recorded, and a crash would set it back: {}", book.room,
            error.what());
}

}  // namespace sidestep::server
