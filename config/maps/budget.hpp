#pragma once

#include <algorithm>

#include "config/files/read_text.hpp"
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

  void check_cells(std::int64_t columns, std::int64_t rows, const Place& where) const {
    if (has_cells(columns, rows)) return;
    where.fail("{} by {} cells take the map past the limit of {} (limits.map_cells)", columns, rows,
               limits_.cells);
  }

  void spend_cells(std::int64_t columns, std::int64_t rows, const Place& where) {
    check_cells(columns, rows, where);
    left_.cells -= columns * rows;
  }

  void check_nesting(int depth, const Place& where) const {
    // The readers recurse, so no setting may promise more than a stack holds.
    const int deepest = std::min(limits_.nesting, 1000);
    if (depth <= deepest) return;
    where.fail("this nests deeper than the limit of {} (limits.map_nesting)", deepest);
  }

  /// Its bytes as they are; see `decode_map_text`.
  Source read(const std::filesystem::path& file) {
    // A document keeps its offsets in 32 bits, and converting XML can double a file's length.
    constexpr std::int64_t kLargestFile = std::int64_t{512} << 20;
    const std::int64_t allowed = std::clamp<std::int64_t>(left_.file_bytes, 0, kLargestFile);
    std::error_code failure;
    const auto size = static_cast<std::int64_t>(std::filesystem::file_size(file, failure));
    if (!failure && size > allowed) {
      SourcePosition{file.string()}.fail(
          "its {} bytes take the map's files past the limit of {} bytes (limits.map_file_bytes)",
          size, std::min(limits_.file_bytes, kLargestFile));
    }
    if (!failure) left_.file_bytes -= size;
    return {file, read_bytes(file, allowed)};
  }

 private:
  [[noreturn]] void refuse_unpacked(const Place& where) const {
    where.fail(
        "the map's tiles, objects and shapes unpack to more than the limit of {} bytes "
        "(limits.map_unpacked_bytes)",
        limits_.unpacked_bytes);
  }

  MapLimits limits_;
  MapLimits left_;
};

}  // namespace sidestep::config
