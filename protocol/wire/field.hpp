#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

// Protobuf's encoding, for code that must also build where libprotobuf does not: for WebAssembly
// and for Windows. The build describes each message of protocol/proto in these terms, in
// protocol/proto/schema.hpp, so that `schema::Snapshot::tick` is a `Field`.
//
// Neither small library will do. protozero can report damaged input only by throwing, which the
// WebAssembly build cannot catch, and Debian has nanopb only as compiled for Linux.
namespace sidestep::protocol::wire {

static_assert(std::endian::native == std::endian::little, "fixed numbers are copied as they lie");

/// As a .proto file names it. An enum is a `kInt32`, and a map is a repeated `kMessage`.
enum class Type : std::uint8_t {
  kBool,
  kInt32,
  kInt64,
  kUint32,
  kUint64,
  kSint32,
  kSint64,
  kFixed32,
  kDouble,
  kString,
  kBytes,
  kMessage,
};

enum class Label : std::uint8_t {
  kPlain,     ///< Zero, or empty, is the same as absent.
  kOptional,  ///< It is `optional`, a message, or in a `oneof`: being present says something.
  kRepeated,
};

/// The low three bits of a tag.
enum class Encoding : std::uint8_t { kVarint, kFixed64, kLength, kGroup, kGroupEnd, kFixed32 };

constexpr Encoding encoding_of(Type type) {
  if (type == Type::kFixed32) return Encoding::kFixed32;
  if (type == Type::kDouble) return Encoding::kFixed64;
  return type >= Type::kString ? Encoding::kLength : Encoding::kVarint;
}

constexpr std::uint32_t tag_of(std::uint32_t number, Encoding encoding) {
  return number << 3 | static_cast<std::uint32_t>(encoding);
}

template <Type type, Label label = Label::kPlain>
struct Field {
  std::uint32_t number = 0;

  [[nodiscard]] constexpr std::uint32_t tag() const { return tag_of(number, encoding_of(type)); }
};

using MessageField = Field<Type::kMessage, Label::kOptional>;
/// A list of messages, or a map.
using MessagesField = Field<Type::kMessage, Label::kRepeated>;

/// One value of an enum, with its name in the .proto file.
struct Enumerator {
  int value = 0;
  std::string_view name;
};

}  // namespace sidestep::protocol::wire
