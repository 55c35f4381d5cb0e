#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "config/maps/syntax/source.hpp"

namespace sidestep::config {

/// Up to its first zero, in capitals, and safe to print.
std::string lump_name(std::string_view written);

/// Little-endian fields, by their offsets, which must lie within `bytes`.
struct WadRecord {
  std::string_view bytes;

  [[nodiscard]] std::uint16_t u16(std::size_t at) const {
    return static_cast<std::uint16_t>(static_cast<std::uint8_t>(bytes[at]) |
                                      static_cast<std::uint8_t>(bytes[at + 1]) << 8);
  }
  [[nodiscard]] std::int16_t i16(std::size_t at) const {
    return static_cast<std::int16_t>(u16(at));
  }
  [[nodiscard]] std::int32_t i32(std::size_t at) const {
    return static_cast<std::int32_t>(u16(at) | std::uint32_t{u16(at + 2)} << 16);
  }
  [[nodiscard]] std::string name(std::size_t at) const { return lump_name(bytes.substr(at, 8)); }
};

/// It points into its file.
struct Lump {
  std::string name;
  std::string_view bytes;
  std::size_t record_bytes = 1;

  /// Of whole records.
  [[nodiscard]] std::size_t size() const { return bytes.size() / record_bytes; }
  WadRecord operator[](std::size_t index) const {
    return {bytes.substr(index * record_bytes, record_bytes)};
  }
};

/// A marker, and the lumps after it that belong to it.
struct WadLevel {
  std::string name;
  std::vector<Lump> lumps;

  /// Null if it has none of that name.
  [[nodiscard]] const Lump* find(std::string_view lump) const;
};

/// At least one, in the file's order; of two with one name, the later. Throws Error.
std::vector<WadLevel> find_wad_levels(const Source& wad);

}  // namespace sidestep::config
