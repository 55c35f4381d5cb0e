#pragma once

#include "protocol/proto/schema.hpp"
#include "protocol/values/value_codec.hpp"

// Writes and reads the StateChange of game.proto, which explains each field.
namespace sidestep::protocol {

/// Of a table of state: its own level, and then as many as any value may have.
inline constexpr int kMaxStateDepth = kMaxWireDepth + 1;

using Scope = schema::StateChange::Scope;

/// All of a StateChange but its edits.
struct ChangeHeader {
  std::uint32_t tick = 0;
  Scope scope = Scope::SCOPE_ROOM;
  std::uint32_t entity = 0;
  std::optional<std::string_view> team;
};

enum class EditStyle : std::uint8_t {
  kShortest,    ///< For the wire. It is never longer than an edit that sets the whole table.
  kSpelledOut,  ///< For listeners: every key is in `keys`, and paths lead to just what differs.
};

/// Appends the fields of a StateChange that turns `before` into `after`. Each is a table, or nil
/// for none. It passes over what they share. False, with nothing appended, if there is no news.
bool write_change(const ChangeHeader& header, const sim::Value& before, const sim::Value& after,
                  EditStyle style, std::string& out);

/// It points into the bytes that it was read from.
struct StateChange {
  ChangeHeader header;
  std::vector<std::string_view> edits;
};

/// Nothing if the bytes are damaged.
[[nodiscard]] std::optional<StateChange> read_change(std::string_view bytes);

/// What the edits make of `table`: a table, or nil. Nothing if one is damaged or does not fit it.
[[nodiscard]] std::optional<sim::Value> apply_edits(std::span<const std::string_view> edits,
                                                    sim::Table table);

}  // namespace sidestep::protocol
