#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "protocol/snapshots/entity_state.hpp"

namespace sidestep::protocol {

/// The message of that name in game.proto, which explains each field.
struct SectorChange {
  struct Travel {
    bool ceiling = false;
    std::int64_t to = 0;
    std::int64_t speed = 0;
  };

  std::uint32_t level = 0;
  std::uint32_t sector = 0;
  std::int64_t floor = 0;
  std::int64_t ceiling = 0;
  std::optional<Travel> travel;
  std::string_view state;
};

struct SlotRecord {
  std::uint32_t slot = 0;
  EntityState entity;
};

struct SlotUpdate {
  std::uint32_t slot = 0;
  Place place;
  Stance stance;
  Status status;
};

/// The message of that name in game.proto, as it came: `View::apply` judges the numbers. It points
/// into the bytes that it was read from. Reuse one, and reading allocates nothing.
struct Snapshot {
  /// It keeps its memory.
  void clear();

  std::uint32_t tick = 0;
  std::uint32_t last_input = 0;
  std::uint32_t input_depth = 0;
  sim::Point origin;
  std::uint32_t level = 0;
  int elevation = 0;
  std::string_view own;

  std::vector<std::uint32_t> removed;
  std::vector<std::string_view> entities;  ///< For `read_entity`.
  std::string_view moved;
  std::vector<std::uint32_t> places;
  std::vector<std::uint32_t> stances;
  std::vector<std::uint32_t> states;
  // What a compact snapshot is read into, in place of the last five.
  std::vector<SlotRecord> records;
  std::vector<SlotUpdate> updates;

  std::vector<SectorChange> sectors;
  bool more_sectors = false;

  std::uint32_t following = 0;
};

/// Overwrites `out`. False if the bytes are damaged.
[[nodiscard]] bool read_snapshot(std::string_view bytes, Snapshot& out);
/// The same, but it takes only the fields about sectors, and adds them to `out`.
[[nodiscard]] bool read_sectors(std::string_view bytes, Snapshot& out);

}  // namespace sidestep::protocol
