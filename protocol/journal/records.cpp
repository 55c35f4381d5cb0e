#include "protocol/journal/records.hpp"

#include <zlib.h>
#include <zstd.h>

#include <array>
#include <memory>

namespace sidestep::journal {
namespace {

constexpr std::string_view kSignature = "Sidestep journal\n";
constexpr std::size_t kStartBytes = kSignature.size() + 4;

// A record's head is its kind, its body's length, the body's checksum, and the checksum of those.
constexpr std::size_t kLengthAt = 1;
constexpr std::size_t kBodySumAt = 5;
constexpr std::size_t kHeadSumAt = 9;
constexpr std::size_t kHeadBytes = 13;

void append_word(std::size_t word, std::string& out) {
  for (int shift = 0; shift < 32; shift += 8) out.push_back(static_cast<char>(word >> shift));
}

std::uint32_t word_at(std::string_view bytes, std::size_t at) {
  std::uint32_t word = 0;
  for (int byte = 3; byte >= 0; --byte)
    word = word << 8 | static_cast<std::uint8_t>(bytes[at + byte]);
  return word;
}

std::uint32_t checksum(std::string_view bytes) {
  return static_cast<std::uint32_t>(
      crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

std::string head_of(RecordKind kind, std::string_view body) {
  std::string head{static_cast<char>(kind)};
  append_word(body.size(), head);
  append_word(checksum(body), head);
  append_word(checksum(head), head);
  return head;
}

bool starts_with_head(std::string_view bytes) {
  if (bytes.size() < kHeadBytes) return false;
  const auto kind = static_cast<RecordKind>(bytes[0]);
  return kind >= RecordKind::kHeader && kind <= RecordKind::kEnd &&
         word_at(bytes, kHeadSumAt) == checksum(bytes.substr(0, kHeadSumAt));
}

std::optional<Record> record_at(std::string_view file, std::size_t offset) {
  const std::string_view rest = file.substr(offset);
  if (!starts_with_head(rest)) return std::nullopt;
  const std::string_view body = rest.substr(kHeadBytes, word_at(rest, kLengthAt));
  if (body.size() != word_at(rest, kLengthAt) || checksum(body) != word_at(rest, kBodySumAt)) {
    return std::nullopt;
  }
  return Record{static_cast<RecordKind>(rest[0]), offset, body};
}

/// The record whose head is damaged, if its body is not. A Zstandard frame gives its own length,
/// and whatever is left of the head then vouches for the rest.
std::optional<Record> record_under_bad_head(std::string_view file, std::size_t offset) {
  const std::string_view head = file.substr(offset, kHeadBytes);
  const std::string_view rest = file.substr(offset + kHeadBytes);
  const std::size_t frame_bytes = ZSTD_findFrameCompressedSize(rest.data(), rest.size());
  const std::string_view body = rest.substr(0, ZSTD_isError(frame_bytes) != 0 ? 0 : frame_bytes);
  std::optional<Record> found;
  using enum RecordKind;
  for (const RecordKind kind : {kHeader, kWorld, kScript, kCheckpoint, kSteps, kEnd}) {
    if ((kind == kEnd) != body.empty()) continue;
    const std::string right = head_of(kind, body);
    // Its own checksum is the better witness, since a damaged kind may be another kind.
    if (head.ends_with(right.substr(kHeadSumAt))) return Record{kind, offset, body};
    if (head.starts_with(right.substr(0, kHeadSumAt))) found = Record{kind, offset, body};
  }
  return found;
}

/// What lies between a record that is not sound and the next one. Nothing if it is only cut short.
std::optional<Damage> lost_at(std::string_view file, std::size_t offset) {
  const std::string_view rest = file.substr(offset);
  if (starts_with_head(rest)) {
    // A body may hold bytes that a player chose, so it is not searched for records.
    const std::size_t bytes = kHeadBytes + word_at(rest, kLengthAt);
    if (bytes > rest.size()) return std::nullopt;
    return Damage{offset, bytes, static_cast<RecordKind>(rest[0])};
  }
  std::size_t bytes = 1;
  while (bytes < rest.size() && !record_at(file, offset + bytes)) ++bytes;
  return Damage{offset, bytes};
}

bool has_sound_start(std::string_view file) {
  if (file.empty()) throw Unreadable{"it is empty"};
  if (!kSignature.starts_with(file.substr(0, kSignature.size()))) return false;
  if (file.size() < kStartBytes) throw Unreadable{"it is cut off before its first record"};
  const std::uint32_t version = word_at(file, kSignature.size());
  // No version will need a second byte, so a change to the others alone is damage.
  if ((version & 0xff) > kFormatVersion) {
    throw TooNew{"it is from a newer Sidestep: its format version is " + std::to_string(version) +
                 ", and this release reads up to " + std::to_string(kFormatVersion)};
  }
  return version > 0 && version <= kFormatVersion;
}

/// A power cut may leave a file longer than what reached the disk, with zeros or stale bytes.
bool is_unwritten_tail(const Damage& damage, std::string_view file) {
  return damage.lost && damage.offset + damage.bytes == file.size() &&
         (!damage.kind || word_at(file, file.size() - 4) == 0);
}

std::string describe_one(const Damage& damage) {
  constexpr std::array kNames{"Header", "World", "Script", "Checkpoint", "Steps", "end"};
  const std::string at = " at byte " + std::to_string(damage.offset);
  const std::string size = std::to_string(damage.bytes) + " bytes";
  if (damage.offset == 0) return "its first " + size + " are not a journal's";
  if (!damage.kind) return "the record" + at + " fails its checksum, and " + size + " are lost";
  const std::string record =
      "the " + std::string{kNames.at(static_cast<std::size_t>(*damage.kind) - 1)} + " record" + at;
  return damage.lost ? record + " (" + size + ") fails its checksum"
                     : "the head of " + record + " fails its checksum";
}

}  // namespace

std::string file_start() {
  std::string start{kSignature};
  append_word(kFormatVersion, start);
  return start;
}

std::string file_end() { return head_of(RecordKind::kEnd, ""); }

std::string pack(RecordKind kind, std::string_view message, bool is_hasty) {
  // Making a context takes longer than compressing half a second of a small room.
  thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context{ZSTD_createCCtx(),
                                                                                  ZSTD_freeCCtx};
  std::string body(ZSTD_compressBound(message.size()), '\0');
  const std::size_t size =
      ZSTD_compressCCtx(context.get(), body.data(), body.size(), message.data(), message.size(),
                        is_hasty ? 1 : ZSTD_CLEVEL_DEFAULT);
  if (ZSTD_isError(size) != 0) throw std::runtime_error{ZSTD_getErrorName(size)};
  body.resize(size);
  return head_of(kind, body) + body;
}

Scan salvage(std::string_view file) {
  const bool starts_well = has_sound_start(file);
  Scan found{.sound_bytes = kStartBytes};
  if (!starts_well) found.damage.push_back({.bytes = kStartBytes, .lost = false});
  for (std::size_t at = kStartBytes; at + kHeadBytes <= file.size();) {
    std::optional<Record> record = record_at(file, at);
    if (!record && !starts_with_head(file.substr(at))) {
      record = record_under_bad_head(file, at);
      if (record)
        found.damage.push_back({at, kHeadBytes, record->kind, found.records.size(), false});
    }
    if (record) {
      found.records.push_back(*record);
      found.sound_bytes = at += kHeadBytes + record->packed.size();
      continue;
    }
    std::optional<Damage> damage = lost_at(file, at);
    if (!damage) break;
    damage->place = found.records.size();
    found.damage.push_back(*damage);
    at += damage->bytes;
  }
  if (!starts_well && found.records.empty()) throw Unreadable{"it is not a Sidestep journal"};
  return found;
}

Scan scan(std::string_view file) {
  Scan found = salvage(file);
  while (!found.damage.empty() && is_unwritten_tail(found.damage.back(), file)) {
    file = file.substr(0, found.damage.back().offset);
    found.damage.pop_back();
  }
  if (found.damage.empty()) return found;
  const bool starts_badly = found.damage.front().offset == 0;
  throw Unreadable{
      (starts_badly ? "it is not a Sidestep journal, or is corrupt: " : "it is corrupt: ") +
      describe(found.damage)};
}

[[gnu::cold]] std::string describe(const std::vector<Damage>& damage) {
  constexpr std::size_t kMostNamed = 8;
  std::string text;
  for (std::size_t at = 0; at < std::min(damage.size(), kMostNamed); ++at) {
    text += (at == 0 ? "" : "; ") + describe_one(damage[at]);
  }
  if (damage.size() <= kMostNamed) return text;
  return text + "; and " + std::to_string(damage.size() - kMostNamed) + " more places are damaged";
}

std::string unpack(const Record& record, std::size_t most_bytes) {
  const std::string_view packed = record.packed;
  const std::string place = "the record at byte " + std::to_string(record.offset);
  // The values that stand for an error and for an unknown size are huge too.
  const unsigned long long size = ZSTD_getFrameContentSize(packed.data(), packed.size());
  if (size > most_bytes) {
    throw Unreadable{place + " does not unpack to " + std::to_string(most_bytes) +
                     " bytes or less"};
  }
  thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context{ZSTD_createDCtx(),
                                                                                  ZSTD_freeDCtx};
  std::string message(size, '\0');
  if (ZSTD_decompressDCtx(context.get(), message.data(), size, packed.data(), packed.size()) !=
      size) {
    throw Unreadable{place + " does not unpack"};
  }
  return message;
}

}  // namespace sidestep::journal
