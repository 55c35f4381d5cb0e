#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/journal/unreadable.hpp"

// How a journal's messages are laid out in its file; see docs/journals.md.
namespace sidestep::journal {

/// Rises when the last release could no longer read what this one writes, as with a new field in
/// the world's state.
inline constexpr std::uint32_t kFormatVersion = 1;

/// Rises when the same start and inputs could give another hash: after a fix to movement or to the
/// Lua API, or with a new field in the world's state.
inline constexpr std::uint32_t kRulesVersion = 2;

/// Each but the last holds the message of that name in journal.proto.
enum class RecordKind : std::uint8_t { kHeader = 1, kWorld, kScript, kCheckpoint, kSteps, kEnd };

struct Record {
  RecordKind kind{};
  std::size_t offset = 0;   ///< In the file.
  std::string_view packed;  ///< Part of what was scanned.
};

struct Scan {
  std::vector<Record> records;
  std::size_t sound_bytes = 0;  ///< What lies beyond is a torn tail.
};

/// The bytes that come before the first record.
std::string file_start();
/// The bytes that a finished file ends with.
std::string file_end();

std::string pack(RecordKind kind, std::string_view message);

/// Finds the records, and checks each. A fault that no record follows is a torn tail. For any
/// other, and for a file that is no journal or is of a later format, throws Unreadable.
Scan scan(std::string_view file);

/// Throws Unreadable.
std::string unpack(const Record& record, std::size_t most_bytes = std::size_t{1} << 30);

/// Throws Unreadable.
template <class Message>
Message parse(const Record& record) {
  Message message;
  if (!message.ParseFromString(unpack(record))) {
    throw Unreadable{"the record at byte " + std::to_string(record.offset) + " does not parse"};
  }
  return message;
}

}  // namespace sidestep::journal
