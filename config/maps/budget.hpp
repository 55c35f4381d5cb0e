#pragma once

#include <cstdint>
#include <filesystem>

#include "config/maps/syntax/source.hpp"
#include "config/settings/settings.hpp"

namespace sidestep::config {

/// What is left of a map's limits, over all its files and levels. Each function throws an Error
/// that names the limit. They are called before the memory or the time is used.
class Budget {
 public:
  explicit Budget(const MapLimits& limits) : limits_{limits}, left_{limits} {}

  /// Whatever a small file can multiply is paid for from `unpacked_bytes`: memory by its size, and
  /// work at about a byte for each five nanoseconds.
  void spend(std::size_t bytes, const Place& where) {
    left_.unpacked_bytes -= static_cast<std::int64_t>(bytes);
    if (left_.unpacked_bytes < 0) refuse_unpacked(where);
  }

  /// Whether a level of that size could still be had.
  [[nodiscard]] bool has_cells(std::int64_t columns, std::int64_t rows) const {
    return rows == 0 || columns <= left_.cells / rows;
  }
  void check_cells(std::int64_t columns, std::int64_t rows, const Place& where) const;
  void spend_cells(std::int64_t columns, std::int64_t rows, const Place& where);

  void check_nesting(int depth, const Place& where) const;

  /// Its bytes as they are; see `decode_map_text`.
  Source read(const std::filesystem::path& file);

 private:
  [[noreturn]] void refuse_unpacked(const Place& where) const;

  MapLimits limits_;
  MapLimits left_;
};

}  // namespace sidestep::config
