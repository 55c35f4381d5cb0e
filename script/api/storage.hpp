#pragma once

#include "script/api/context.hpp"

// Where in the world each root's table is, and the limits on what a script keeps there.

namespace sidestep::script::lua {

/// A save goes with its player's seat, which outlasts any step in which a script could open it.
inline bool is_gone(const sim::World& world, Root root) {
  return root.kind != Root::Kind::kSave && root.entity && world.find(root.entity) == nullptr;
}
/// It lasts until the world next changes.
const sim::Table& table_in(const Context& context, Root root);
/// Calls `edit` with the table, unless its entity is gone. `edit` must not use the world.
void edit_table_in(Context& context, Root root, Callback<sim::Table&> edit);

/// What a whole table of an entity's, or of the room's data, counts for against
/// limits.script_data_bytes.
std::int64_t weight_in(const sim::Table& table);
/// The most that an empty table adds to that count by being kept as this root's.
std::int64_t weight_of_keeping(const Context& context, Root root);
/// Whether the saved world may grow by so much. It may always shrink.
bool has_room_for(Context& context, std::int64_t growth);
std::string past_data_limit(const Context& context);
/// Raises an error unless it may.
void check_room_for(lua_State* lua, std::int64_t growth);

/// What a shared table, or an entry in it, counts for against its own limit.
std::int64_t size_against_limit(Root::Kind kind, const sim::Table& table);
std::int64_t size_against_limit(Root::Kind kind, sim::KeyView key, const sim::Value& value);
/// Whether a shared table may grow by so much within that limit: limits.script_state_bytes, for
/// all but metadata, saves and `predicted`. It may always shrink.
bool may_grow(const Context& context, Root::Kind kind, const sim::Table& shared,
              std::int64_t growth);
std::string past_state_limit(const Context& context, Root::Kind kind);

}  // namespace sidestep::script::lua
