#pragma once

#include <concepts>
#include <optional>

#include "sim/core/value.hpp"

namespace sidestep::v1 {
class Value;
}

namespace sidestep::protocol {

namespace wire {
class Writer;
}

/// How deep tables may nest on the wire. Protobuf's parsers give up not far beyond twice this.
inline constexpr int kMaxWireDepth = 16;
inline constexpr std::size_t kMaxMessageNameBytes = 64;
/// Of the properties in an entity's record, as they are encoded.
inline constexpr std::size_t kMaxPropertyBytes = 256;

/// Why a custom message cannot be sent, if it cannot. Its size is for the sender to check.
std::optional<std::string> find_message_fault(std::string_view name, const sim::Value& value);
/// Those that have no fault, if they fit in a record. Large ones take no longer than small ones.
std::optional<sim::Table> small_properties(const sim::Table& properties);
/// A table with no fault takes at least this much as a Value. It is known in constant time.
std::size_t least_encoded_bytes(const sim::Table& table);

/// Appends the fields of a Value. Whatever has a fault is left out, as are tables past `depth`.
void encode_value(const sim::Value& value, std::string& out, int depth = kMaxWireDepth);
/// The same, for the entries of a `map<string, Value>` that has this field number.
void encode_properties(std::uint32_t field, const sim::Table& properties, wire::Writer out);

enum class Decoded : std::uint8_t { kOk, kDamaged, kTooDeep };

/// Takes the bytes of a Value.
[[nodiscard]] Decoded decode_value(std::string_view bytes, sim::Value& out,
                                   int depth = kMaxWireDepth);
/// Takes the bytes of one entry of a `map<string, Value>`, and sets that key of `properties`.
[[nodiscard]] Decoded decode_property(std::string_view bytes, sim::Table& properties);

// The same for libprotobuf's classes. As templates, they need it only where they are called.

/// Nothing if it nests too deep.
std::optional<sim::Value> read_value(const std::same_as<v1::Value> auto& message) {
  sim::Value value;
  if (decode_value(message.SerializeAsString(), value) != Decoded::kOk) return std::nullopt;
  return value;
}

void write_value(const sim::Value& value, std::same_as<v1::Value> auto& out) {
  std::string bytes;
  encode_value(value, bytes);
  out.ParseFromString(bytes);
}

}  // namespace sidestep::protocol
