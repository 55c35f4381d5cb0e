#include "server/journal/scribe.hpp"

#include <algorithm>

#include "protocol/journal/records.hpp"
#include "server/journal/file_names.hpp"
#include "server/journal/room_codec.hpp"
#include "server/log/log.hpp"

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

/// Without the part's number.
stored::Header header_of(const RoomFacts& room, std::int64_t opened_ms,
                         const config::Limits& limits) {
  stored::Header header;
  header.set_rules_version(journal::kRulesVersion);
  header.set_room(room.name);
  header.set_world(room.world->settings.name);
  header.set_names_digest(digest_names(*room.world->data.game));
  header.set_named(room.named);
  header.set_seed(room.seed);
  header.set_opened_ms(opened_ms);
  *header.mutable_limits() = to_stored(limits);
  return header;
}

}  // namespace

Scribe::Scribe(Disk& disk, const config::Settings& settings)
    : disk_{&disk},
      settings_{&settings},
      queue_{settings.journal},
      shelf_{disk, settings.journal, metrics_} {}

void Scribe::carry_on(std::uint64_t seed, JournalPart part, Shelf::Remains remains) {
  books_[seed] = {.part = std::move(part), .remains = std::move(remains)};
}

void Scribe::run() {
  for (JournalPage& page : queue_.pages.take_all()) {
    std::visit([&](const auto& content) { write(page.seed, content); }, page.content);
    page.content = ClosingPage{};  // Its memory is no longer counted.
    queue_.queued_bytes -= page.bytes;
  }
  sync_saved_rooms();
  shelf_.tidy(kFinishesPerRun);
  resume_interrupted_rooms();
  end_parts_if_short_of_space();
  std::erase_if(world_records_, [](const auto& entry) { return entry.first.expired(); });
  ++queue_.rounds;
}

bool Scribe::finish() {
  run();
  shelf_.tidy(SIZE_MAX);
  return all_saved_;
}

void Scribe::sync_saved_rooms() {
  for (const auto& [seed, book] : std::exchange(saved_books_, {})) {
    try {
      disk_->sync(book.part.file);  // No second try, which could succeed with the data gone.
      queue_.saves.post({seed, true});
    } catch (const std::system_error& error) {
      all_saved_ = false;
      log_error("room {} may NOT have been saved: {}", book.room, error.what());
      queue_.saves.post({seed, false});
    }
  }
}

// A checkpoint takes a room's time, so none is asked for until a trial shows that it would fit.
void Scribe::resume_interrupted_rooms() {
  std::vector<const Book*> waiting;
  for (const auto& [seed, book] : books_) {
    if (book.interrupted && !*book.checkpoint_wanted) waiting.push_back(&book);
  }
  std::ranges::sort(waiting, {}, &Book::opening_bytes);
  for (const Book* book : waiting) {
    try {
      write_scratch_file(std::string(book->opening_bytes, '\0'));
      disk_->remove(kUnfinishedFile);
    } catch (const std::system_error&) {
      return;
    }
    *book->checkpoint_wanted = true;
  }
}

// Once open files had filled the disk, none could end, since that takes space for the next.
void Scribe::end_parts_if_short_of_space() {
  std::uint64_t needed_bytes = kSpareBytes;
  for (const auto& [seed, book] : books_) needed_bytes += 3 * book.opening_bytes;
  short_of_space_ = !shelf_.can_free(needed_bytes);
  if (!short_of_space_) return;
  for (const auto& [seed, book] : books_) {
    if (book.writable && is_long_enough(book)) *book.checkpoint_wanted = true;
  }
}

void Scribe::write_scratch_file(std::string_view bytes) {
  try {
    shelf_.with_space([&] { disk_->write(kUnfinishedFile, bytes); });
  } catch (const std::system_error&) {
    disk_->remove(kUnfinishedFile);  // Its space may be enough for another room's steps.
    throw;
  }
}

void Scribe::write(std::uint64_t seed, const CheckpointPage& page) {
  Book& book = books_[seed];
  book.room = page.facts.name;
  book.checkpoint_wanted = page.another_wanted;
  if (book.part.file.empty()) {
    const auto since_epoch = disk_->now().time_since_epoch();
    book.part.opened_ms = std::chrono::floor<std::chrono::milliseconds>(since_epoch).count();
  }
  if (page.after_gap) {
    book.writable = false;
    book.interrupted = true;
  }
  try {
    stored::Checkpoint stored = to_stored(page.room);
    *stored.mutable_header() = header_of(page.facts, book.part.opened_ms, settings_->limits);
    stored.set_last(page.last);
    const std::string checkpoint = pack_message(RecordKind::kCheckpoint, stored);
    append(book, checkpoint);
    if (!book.writable || (!page.last && is_long_enough(book))) begin_part(book, page, checkpoint);
    book.has_last_checkpoint = page.last;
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
  Book book = std::move(books_.extract(seed).mapped());
  if (!page.saved) {
    if (book.part.file.empty()) return;
    shelf_.close(book.part.file, book.part.sound_bytes, std::move(book.remains));
  } else if (book.has_last_checkpoint || (book.writable && !page.after_gap)) {
    saved_books_.emplace_back(seed, std::move(book));
  } else {
    all_saved_ = false;
    log_error("room {} was NOT saved; it can come back only as it was last recorded", book.room);
    queue_.saves.post({seed, false});
  }
}

void Scribe::write(std::uint64_t seed, const UnrecoverablePage& page) {
  Book book = std::move(books_.extract(seed).mapped());
  book.remains.damaged[book.part.file] = page.why;
  shelf_.dispose_of(book.remains);
}

void Scribe::append(Book& book, std::string_view record) {
  if (!book.writable) return;
  try {
    shelf_.with_space([&, torn = false]() mutable {
      if (std::exchange(torn, true)) disk_->truncate(book.part.file, book.part.sound_bytes);
      disk_->append(book.part.file, record);
    });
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
  stored::Header header = header_of(page.facts, part.opened_ms, settings_->limits);
  do {
    header.set_part(++part.number);
    part.file = file_name_of(header);
  } while (shelf_.has(part.file));

  std::string opening = journal::file_start();
  opening += pack_message(RecordKind::kHeader, header);
  opening += record_of(page.facts.world);
  opening += pack_message(RecordKind::kScript, to_stored(page.room.script.get()));
  opening += checkpoint;
  part.sound_bytes = book.opening_bytes = opening.size();
  write_scratch_file(opening);
  shelf_.with_space([&] { disk_->rename(kUnfinishedFile, part.file); });

  shelf_.put(part.file, part.sound_bytes);
  metrics_.journal_bytes.add(opening.size());
  if (!book.part.file.empty()) {
    shelf_.supersede(book.part.file, book.part.sound_bytes, part.file,
                     std::exchange(book.remains, {}));
  }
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
         ((short_of_space_ || shelf_.overflows()) && grown_bytes > book.opening_bytes);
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
