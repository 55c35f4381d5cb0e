#pragma once

#include "server/cli/bots/handles.hpp"

// Reading what a bot script passes. The bot or its room is at index 1.
namespace sidestep::cli::bots {

/// A place is two numbers, an entity, or a table of `x`, `y` and perhaps `level`, `elevation`, and
/// a `width` and `height` whose middle is meant. Moves `index` past it.
client::Location location_at(lua_State* lua, int& index);

/// "there is no WHAT 'NAME'; did you mean 'NEAREST'?", or a list if none is near.
std::string no_such_name(std::string_view what, std::string_view name, Names known);
/// The place in `known` of the first that has the name at `index`.
std::size_t name_at(lua_State* lua, int index, std::string_view what, Names known);

/// The name of a kind of entity, or nothing for nil.
std::optional<std::string_view> entity_kind_at(lua_State* lua, int index);
/// Empty if the world has no such kind.
std::string_view kind_name(const client::Session& session, const protocol::EntityState& entity);

}  // namespace sidestep::cli::bots
