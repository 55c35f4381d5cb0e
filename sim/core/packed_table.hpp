#pragma once

#include <optional>

#include "sim/core/value.hpp"

// A small table as bytes that are all below 128, for where there is room only for numbers.
// Checkpoints hold them, so the format must not change; docs/journals.md gives it.
namespace sidestep::sim {

/// A blank table is no bytes.
[[nodiscard]] std::string pack_table(const Table& table);
/// Nothing if the bytes are damaged.
[[nodiscard]] std::optional<Table> unpack_table(std::string_view bytes);

/// For a limit of up to a kilobyte: past that, these may give any greater number, and do so
/// quickly.
[[nodiscard]] std::size_t packed_size(const Value& value);
/// What an entry adds to the size of its table: 0 if the value is nil.
[[nodiscard]] std::size_t packed_size(KeyView key, const Value& value);

}  // namespace sidestep::sim
