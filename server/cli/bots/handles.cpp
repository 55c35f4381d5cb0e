#include "server/cli/bots/handles.hpp"

#include "server/cli/bots/arguments.hpp"

namespace sidestep::cli::bots {
namespace {

enum class Sort : std::uint8_t { kBot, kEntity, kRoom };
constexpr std::array<const char*, 3> kSortNames{"Bot", "Entity", "Room"};

struct BotHandle {
  /// As for a room's own script, so that an entity in a message becomes its id. Then comes the
  /// pilot's serial.
  script::lua::Handle rank;
  Sort sort;
  int room = 0;          ///< The pilot's `rooms_entered` when it was made.
  std::size_t slot = 0;  ///< Where in the view the entity last was.

  [[nodiscard]] std::int64_t serial() const { return rank[2]; }
};

// The addresses of these are keys that no script can make.
char bot_key;       // In a store.
char room_key;      // In a store.
char entities_key;  // In a store: the handles that the script holds, by id.

const char* name_of(Sort sort) { return kSortNames[static_cast<std::size_t>(sort)]; }
const void* metatable_key(Sort sort) {
  return static_cast<const void*>(&kSortNames[static_cast<std::size_t>(sort)]);
}

// A script can get hold of no other userdata than ours.
BotHandle* bot_handle_at(lua_State* lua, int index) {
  return static_cast<BotHandle*>(lua_touserdata(lua, index));
}

void push_new_handle(lua_State* lua, const LuaPilot& pilot, Sort sort, std::int64_t id) {
  using script::lua::Class;
  const auto type = static_cast<std::int64_t>(sort == Sort::kRoom ? Class::kRoom : Class::kEntity);
  new (lua_newuserdatauv(lua, sizeof(BotHandle), 0))
      BotHandle{{type, id - 1, pilot.serial}, sort, pilot.rooms_entered};
  lua_rawgetp(lua, LUA_REGISTRYINDEX, metatable_key(sort));
  lua_setmetatable(lua, -2);
}

void push_stored(lua_State* lua, const LuaPilot& pilot, const char& key) {
  push_store(lua, pilot);
  lua_rawgetp(lua, -1, &key);
  lua_remove(lua, -2);
}

/// Pushes a method and returns null, or returns a field. The members are the first upvalue.
const Field* find_bot_member(lua_State* lua) {
  lua_pushvalue(lua, 2);
  if (lua_rawget(lua, lua_upvalueindex(1)) != LUA_TNIL) {
    return static_cast<const Field*>(lua_touserdata(lua, -1));
  }
  script::lua::NameList names;
  for (lua_pushnil(lua); lua_next(lua, lua_upvalueindex(1)) != 0; lua_pop(lua, 1)) {
    names.push_back(text_at(lua, -2));
  }
  std::ranges::sort(names);
  const Sort sort = bot_handle_at(lua, 1)->sort;
  raise(lua, {no_such_name(concat({name_of(sort), " field"}), text_at(lua, 2), names),
              sort == Sort::kBot ? " Your own go in .data." : ""});
}

int get_bot_member(lua_State* lua) {
  if (const Field* field = find_bot_member(lua)) field->get(lua);
  return 1;
}

int set_bot_member(lua_State* lua) {
  const Field* field = find_bot_member(lua);
  if (field == nullptr || field->set == nullptr) {
    raise(lua, {"'", text_at(lua, 2), "' is read-only"});
  }
  field->set(lua);
  return 0;
}

int bot_handle_to_text(lua_State* lua) {
  const Sort sort = bot_handle_at(lua, 1)->sort;
  if (sort == Sort::kRoom) return push_all(lua, "Room");
  if (sort == Sort::kBot) return push_all(lua, concat({"bot ", own_pilot(lua).number}));
  return push_all(lua, concat({"entity ", entity_id_at(lua, 1)}));
}

void open_class(lua_State* lua, Sort sort, std::initializer_list<Members> parts) {
  static constexpr luaL_Reg kMetamethods[] = {{"__index", get_bot_member},
                                              {"__newindex", set_bot_member},
                                              {"__tostring", bot_handle_to_text},
                                              {nullptr, nullptr}};
  lua_newtable(lua);
  set_field(lua, "__name", name_of(sort));
  lua_newtable(lua);
  for (const auto& [fields, methods] : parts) {
    for (const Field& field : fields) {
      lua_pushlightuserdata(lua, const_cast<Field*>(&field));
      lua_setfield(lua, -2, field.name);
    }
    for (const luaL_Reg& method : methods) script::lua::set_function(lua, method.name, method.func);
  }
  luaL_setfuncs(lua, kMetamethods, 1);
  lua_rawsetp(lua, LUA_REGISTRYINDEX, metatable_key(sort));
}

LuaPilot& called_on(lua_State* lua, Sort sort) {
  const BotHandle* handle = bot_handle_at(lua, 1);
  if (handle != nullptr && handle->sort == sort) return own_pilot(lua);
  raise(lua, {"this is a method of ", name_of(sort), ": call it with ':', not '.'"});
}

}  // namespace

void push_cache(lua_State* lua) {
  lua_newtable(lua);
  lua_createtable(lua, 0, 1);
  set_field(lua, "__mode", "v");
  lua_setmetatable(lua, -2);
}

void open_classes(lua_State* lua) {
  open_class(lua, Sort::kBot, {kSeenMembers, kBotMembers, kSenseMembers});
  open_class(lua, Sort::kEntity, {kSeenMembers});
  open_class(lua, Sort::kRoom, {kBotRoomMembers});
}

void push_store(lua_State* lua, const LuaPilot& pilot) {
  if (lua_rawgetp(lua, LUA_REGISTRYINDEX, &pilot) != LUA_TNIL) return;
  lua_pop(lua, 1);
  lua_newtable(lua);
  push_new_handle(lua, pilot, Sort::kBot, 0);
  lua_rawsetp(lua, -2, &bot_key);
  push_new_handle(lua, pilot, Sort::kRoom, 0);
  lua_rawsetp(lua, -2, &room_key);
  push_cache(lua);
  lua_rawsetp(lua, -2, &entities_key);
  lua_pushvalue(lua, -1);
  lua_rawsetp(lua, LUA_REGISTRYINDEX, &pilot);
}

void forget_entities(lua_State* lua, const LuaPilot& pilot) {
  push_store(lua, pilot);
  push_cache(lua);
  lua_rawsetp(lua, -2, &entities_key);
  lua_pop(lua, 1);
}

void forget_bot(lua_State* lua, const LuaPilot& pilot) {
  lua_pushnil(lua);
  lua_rawsetp(lua, LUA_REGISTRYINDEX, &pilot);
}

void push_bot(lua_State* lua, const LuaPilot& pilot) {
  push_stored(lua, pilot, bot_key);
  // It was made before it had an id.
  if (pilot.session()) bot_handle_at(lua, -1)->rank[1] = pilot.session()->self_id() - 1;
}

void push_room(lua_State* lua, const LuaPilot& pilot) { push_stored(lua, pilot, room_key); }

void push_entity(lua_State* lua, const LuaPilot& pilot, std::uint32_t id) {
  const protocol::EntityState* entity = id != 0 ? pilot.session()->view().find(id) : nullptr;
  entity != nullptr ? push_entity(lua, pilot, *entity) : lua_pushnil(lua);
}

void push_entity(lua_State* lua, const LuaPilot& pilot, const protocol::EntityState& entity) {
  if (entity.id == pilot.session()->self_id()) return push_bot(lua, pilot);
  push_stored(lua, pilot, entities_key);
  if (lua_rawgeti(lua, -1, entity.id) == LUA_TNIL) {
    lua_pop(lua, 1);
    push_new_handle(lua, pilot, Sort::kEntity, entity.id);
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, -3, entity.id);
  }
  lua_remove(lua, -2);
  bot_handle_at(lua, -1)->slot =
      static_cast<std::size_t>(&entity - pilot.session()->view().slots().data());
}

LuaPilot& own_pilot(lua_State* lua) {
  return Program::of(lua).pilot(lua, bot_handle_at(lua, 1)->serial());
}

client::Session& session_at(lua_State* lua, int index) {
  const LuaPilot& pilot = Program::of(lua).pilot(lua, bot_handle_at(lua, index)->serial());
  if (pilot.session() == nullptr) raise(lua, "the bot is not in a room; check .joined first");
  return *pilot.session();
}

client::Session& own_session(lua_State* lua) { return session_at(lua, 1); }

client::Location own_location(lua_State* lua) {
  const client::Session& session = own_session(lua);
  if (session.self() == nullptr) raise(lua, "the bot's own entity is out of view");
  return location_of(session, *session.self());
}

LuaPilot& called_bot(lua_State* lua) { return called_on(lua, Sort::kBot); }
LuaPilot& called_room(lua_State* lua) { return called_on(lua, Sort::kRoom); }

std::uint32_t entity_id_at(lua_State* lua, int index) {
  const BotHandle* handle = bot_handle_at(lua, index);
  if (handle == nullptr || handle->sort == Sort::kRoom) reject(lua, index, "an entity");
  return static_cast<std::uint32_t>(script::lua::number_of(handle->rank));
}

const protocol::EntityState* find_seen(lua_State* lua, int index) {
  const std::uint32_t id = entity_id_at(lua, index);
  const protocol::View& view = session_at(lua, index).view();
  BotHandle& handle = *bot_handle_at(lua, index);
  const int room = Program::of(lua).pilot(lua, handle.serial()).rooms_entered;
  if (handle.sort == Sort::kEntity && handle.room != room) return nullptr;
  std::size_t& slot = handle.slot;
  if (slot < view.slots().size() && view.slots()[slot].id == id) return &view.slots()[slot];
  const protocol::EntityState* entity = view.find(id);
  if (entity != nullptr) slot = static_cast<std::size_t>(entity - view.slots().data());
  return entity;
}

const protocol::EntityState& seen_at(lua_State* lua, int index) {
  if (const protocol::EntityState* entity = find_seen(lua, index)) return *entity;
  raise(lua, {"entity ", entity_id_at(lua, index), " is out of view; check .in_view first"});
}

}  // namespace sidestep::cli::bots
