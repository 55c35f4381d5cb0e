#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

// How a journal's messages are laid out in its file; see docs/journals.md.
namespace sidestep::journal {

/// Rises when the last release could no longer read what this one writes, as with a new field in
/// the world's state.
inline constexpr std::uint32_t kFormatVersion = 2;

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

/// Bytes that are not as they were written.
struct Damage {
  std::size_t offset = 0;  ///< 0 is the file's start, which comes before its first record.
  std::size_t bytes = 0;
  std::optional<RecordKind> kind;  ///< Known if it lies within one record.
  std::size_t place = 0;           ///< How many of the scan's records come before it.
  bool lost = true;                ///< If not, the bytes could be worked out from those around.
};

/// A journal, or a piece of one, is damaged or is of a later format. `what()` does not name the
/// file.
class Unreadable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The file is of a later format than this release reads.
class TooNew : public Unreadable {
 public:
  using Unreadable::Unreadable;
};

struct Scan {
  std::vector<Record> records;  ///< Those whose bodies are sound.
  std::vector<Damage> damage;
  std::size_t sound_bytes = 0;  ///< What lies beyond is a torn tail.
};

/// The bytes that come before the first record.
std::string file_start();
/// The bytes that a finished file ends with.
std::string file_end();

/// `is_hasty` takes less time and more bytes.
std::string pack(RecordKind kind, std::string_view message, bool is_hasty = false);

/// Finds every sound record, and the damage between them. A record that is only cut short is a torn
/// tail. Throws Unreadable for a file that is no journal, and TooNew.
Scan salvage(std::string_view file);

/// The same, but it throws Unreadable for damage too, naming it. What a power cut leaves after the
/// last sound record counts as a torn tail.
Scan scan(std::string_view file);

/// Says where the damage is, in a clause for each of the first few places.
std::string describe(const std::vector<Damage>& damage);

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
