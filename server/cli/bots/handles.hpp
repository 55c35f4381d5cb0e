#pragma once

#include "script/api/arguments.hpp"
#include "server/cli/bots/lua_pilot.hpp"

// A bot, its room and the entities in its view, as its script holds them. For one bot, one thing is
// always the same userdata. Each reader raises a Lua error that says what was wrong.
namespace sidestep::cli::bots {

// Of the room's own API, only what needs no room may be used here.
using script::lua::concat;
using script::lua::count_at;
using script::lua::Field;
using script::lua::Members;
using script::lua::Names;
using script::lua::number_at;
using script::lua::push;
using script::lua::push_all;
using script::lua::raise;
using script::lua::reject;
using script::lua::set_field;
using script::lua::text_at;

extern const Members kSeenMembers;  ///< Of any entity, and so of a bot, as are the next two.
extern const Members kBotMembers;
extern const Members kSenseMembers;
extern const Members kBotRoomMembers;

void open_classes(lua_State* lua);
/// Pushes a new table whose values are weak.
void push_cache(lua_State* lua);

void push_bot(lua_State* lua, const LuaPilot& pilot);
void push_room(lua_State* lua, const LuaPilot& pilot);
/// Nil if it is not in view, and the bot if it is the bot's own.
void push_entity(lua_State* lua, const LuaPilot& pilot, std::uint32_t id);
/// The same for one that is known to be in view.
void push_entity(lua_State* lua, const LuaPilot& pilot, const protocol::EntityState& entity);
/// Pushes a table that lasts until `forget_bot`. Its string keys are free for any use.
void push_store(lua_State* lua, const LuaPilot& pilot);
/// An id may mean another entity in the bot's next room, so that gets a value of its own.
void forget_entities(lua_State* lua, const LuaPilot& pilot);
void forget_bot(lua_State* lua, const LuaPilot& pilot);

/// Whose bot, room or entity is at index 1.
LuaPilot& own_pilot(lua_State* lua);
/// The same bot must have started.
client::Session& own_session(lua_State* lua);
client::Location own_location(lua_State* lua);
/// For a method: the same, if it was called on a bot, or on a room.
LuaPilot& called_bot(lua_State* lua);
LuaPilot& called_room(lua_State* lua);

/// These take a bot or an entity.
std::uint32_t entity_id_at(lua_State* lua, int index);
/// Of the bot that sees it.
client::Session& session_at(lua_State* lua, int index);
/// Null if it is out of view.
const protocol::EntityState* find_seen(lua_State* lua, int index);
const protocol::EntityState& seen_at(lua_State* lua, int index);

}  // namespace sidestep::cli::bots
