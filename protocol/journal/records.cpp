#include "protocol/journal/records.hpp"

#include <zlib.h>
#include <zstd.h>

#include <memory>
#include <optional>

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

std::string with_head(RecordKind kind, std::string_view body) {
  std::string record{static_cast<char>(kind)};
  append_word(body.size(), record);
  append_word(checksum(body), record);
  append_word(checksum(record), record);
  return record.append(body);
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

/// `rest` starts with a record that is not sound.
bool has_later_record(std::string_view rest) {
  // A body may hold bytes that a player chose, so those of a sound head's body do not count.
  const std::size_t first = starts_with_head(rest) ? kHeadBytes + word_at(rest, kLengthAt) : 1;
  for (std::size_t at = first; at < rest.size(); ++at) {
    if (starts_with_head(rest.substr(at))) return true;
  }
  return false;
}

void check_start(std::string_view file) {
  if (file.empty()) throw Unreadable{"it is empty"};
  if (!kSignature.starts_with(file.substr(0, kSignature.size()))) {
    throw Unreadable{"it is not a Sidestep journal"};
  }
  if (file.size() < kStartBytes) throw Unreadable{"it is cut off before its first record"};
  const std::uint32_t version = word_at(file, kSignature.size());
  if (version == 0) throw Unreadable{"it is corrupt: there is no format version 0"};
  if (version > kFormatVersion) {
    throw Unreadable{"it is from a newer Sidestep: its format version is " +
                     std::to_string(version) + ", and this release reads up to " +
                     std::to_string(kFormatVersion)};
  }
}

}  // namespace

std::string file_start() {
  std::string start{kSignature};
  append_word(kFormatVersion, start);
  return start;
}

std::string file_end() { return with_head(RecordKind::kEnd, ""); }

std::string pack(RecordKind kind, std::string_view message) {
  // Making a context takes longer than compressing half a second of a small room.
  thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context{ZSTD_createCCtx(),
                                                                                  ZSTD_freeCCtx};
  std::string body(ZSTD_compressBound(message.size()), '\0');
  const std::size_t size = ZSTD_compressCCtx(context.get(), body.data(), body.size(),
                                             message.data(), message.size(), ZSTD_CLEVEL_DEFAULT);
  if (ZSTD_isError(size) != 0) throw std::runtime_error{ZSTD_getErrorName(size)};
  return with_head(kind, std::string_view{body}.substr(0, size));
}

Scan scan(std::string_view file) {
  check_start(file);
  Scan found{.sound_bytes = kStartBytes};
  while (const std::optional<Record> record = record_at(file, found.sound_bytes)) {
    found.records.push_back(*record);
    found.sound_bytes += kHeadBytes + record->packed.size();
  }
  if (has_later_record(file.substr(found.sound_bytes))) {
    throw Unreadable{"it is corrupt: the record at byte " + std::to_string(found.sound_bytes) +
                     " fails its checksum"};
  }
  return found;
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
