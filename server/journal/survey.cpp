#include "server/journal/survey.hpp"

#include <algorithm>

#include "server/core/log.hpp"
#include "server/core/secret.hpp"
#include "server/journal/file_names.hpp"
#include "server/journal/journal_file.hpp"

namespace sidestep::server {
namespace {

/// From its own record, or from the copy in a checkpoint.
std::optional<stored::Header> header_among(const journal::Scan& scan) {
  for (const journal::Record& record : scan.records) {
    if (record.kind == journal::RecordKind::kHeader) return journal::parse<stored::Header>(record);
    if (record.kind != journal::RecordKind::kCheckpoint) continue;
    const auto checkpoint = journal::parse<stored::CheckpointSummary>(record);
    return checkpoint.has_header() ? std::optional{checkpoint.header()} : std::nullopt;
  }
  return std::nullopt;
}

/// It counts as named, since a private room must not be opened to strangers.
stored::Header guess_header(const Disk::File& file) {
  const std::optional<FileNameFacts> facts = read_file_name(file.name);
  const Digest digest = digest_of(facts ? facts->stem : file.name);
  std::uint64_t seed = facts ? facts->top_of_seed : 0;
  for (std::size_t at = 0; at < 4; ++at) seed = seed << 8 | static_cast<std::uint8_t>(digest[at]);
  stored::Header header;
  header.set_room(facts ? facts->room : file.name.substr(0, file.name.rfind('.')));
  header.set_named(true);
  header.set_seed(seed);
  header.set_opened_ms(
      std::chrono::floor<std::chrono::milliseconds>(file.changed.time_since_epoch()).count());
  return header;
}

void read_ends(FoundPart& part, const Disk& disk) {
  constexpr std::size_t kHeaderBytes = 4096;
  const std::string mark = journal::file_end();
  const Disk::File& file = part.file;
  part.has_end_mark = file.bytes >= mark.size() &&
                      disk.read(file.name, file.bytes - mark.size(), mark.size()) == mark;
  try {
    part.header = read_journal_header(disk.read(file.name, 0, kHeaderBytes));
  } catch (const journal::TooNew&) {
    throw;
  } catch (const journal::Unreadable&) {
    part.header = header_among(part.read(disk).scan).value_or(stored::Header{});
  }
}

/// Gives a header to each that has none: that of another of its room's files, or else a guess.
void fill_in_headers(std::vector<FoundPart>& parts) {
  std::map<std::string, const stored::Header*> by_stem;
  for (const FoundPart& part : parts) {
    const std::optional<FileNameFacts> facts = read_file_name(part.file.name);
    if (facts && part.header.has_limits()) by_stem[facts->stem] = &part.header;
  }
  for (FoundPart& part : parts) {
    if (part.header.part() != 0) continue;
    const std::optional<FileNameFacts> facts = read_file_name(part.file.name);
    if (!part.header.has_limits()) {
      const auto other = facts ? by_stem.find(facts->stem) : by_stem.end();
      part.header = other != by_stem.end() ? *other->second : guess_header(part.file);
    }
    part.header.set_part(facts ? facts->part : 1);
  }
}

std::vector<FoundRoom> sort_by_room(std::vector<FoundPart> parts) {
  std::ranges::sort(parts, std::greater{}, [](const FoundPart& part) {
    return std::pair<std::uint32_t, const std::string&>{part.header.part(), part.file.name};
  });
  std::map<std::uint64_t, FoundRoom> by_seed;
  for (FoundPart& part : parts) by_seed[part.header.seed()].push_back(std::move(part));
  std::vector<FoundRoom> rooms;
  rooms.reserve(by_seed.size());
  for (auto& [seed, room] : by_seed) rooms.push_back(std::move(room));
  std::ranges::sort(rooms, std::greater{}, [](const FoundRoom& room) {
    const FoundPart& newest = room.front();
    return std::pair<std::int64_t, const std::string&>{newest.header.opened_ms(), newest.file.name};
  });
  return rooms;
}

}  // namespace

const FoundPart::Contents& FoundPart::read(const Disk& disk) {
  if (contents) return *contents;
  auto read = std::make_unique<Contents>();
  try {
    if (file.bytes > kMostJournalBytes) throw journal::Unreadable{"it is longer than 2 GiB"};
    read->bytes = disk.read(file.name, 0, file.bytes);
    read->scan = journal::salvage(read->bytes);
    const std::vector<journal::Damage>& damage = read->scan.damage;
    if (!damage.empty()) throw journal::Unreadable{"it is corrupt: " + journal::describe(damage)};
    insist_on_opening(read->scan);
  } catch (const journal::TooNew&) {
    throw;
  } catch (const journal::Unreadable& error) {
    read->fault = error.what();
  }
  contents = std::move(read);
  return *contents;
}

std::vector<FoundRoom> survey_folder(Disk& disk, JournalRetention& retention) {
  const std::vector<Disk::File> files = disk.list();
  std::set<std::string_view> names;
  for (const Disk::File& file : files) names.insert(file.name);
  std::vector<FoundPart> parts;
  for (const Disk::File& file : files) {
    if (!file.name.ends_with(kJournalSuffix)) continue;
    FoundPart part{.file = file, .marked_closed = names.contains(file.name + kClosedSuffix)};
    retention.put(file.name, file.bytes);
    try {
      read_ends(part, disk);
    } catch (const std::system_error& error) {
      log_error("a journal cannot be read, and is left as it is: {}", error.what());
      part.unreadable = true;
      retention.put(file.name, 0);
    } catch (const std::exception& error) {
      retention.set_aside(file.name, error.what());
      continue;
    }
    parts.push_back(std::move(part));
  }
  fill_in_headers(parts);
  return sort_by_room(std::move(parts));
}

}  // namespace sidestep::server
