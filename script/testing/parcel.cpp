#include "script/testing/parcel.hpp"

#include "script/sandbox/frozen.hpp"
#include "script/sandbox/lists.hpp"

namespace sidestep::script::lua {
namespace {

constexpr int kDeepestParcel = 64;
constexpr std::size_t kMostParcelBytes = 256 << 20;

std::size_t bytes_in(const Parcel& parcel) {
  const std::string* text = parcel.scalar.string();
  std::size_t bytes = sizeof parcel + (text != nullptr ? text->size() : 0);
  for (const Parcel& entry : parcel.entries) bytes += bytes_in(entry);
  return bytes;
}

sim::Value scalar_at(lua_State* lua, int index) {
  if (lua_isboolean(lua, index)) return lua_toboolean(lua, index) != 0;
  if (lua_isinteger(lua, index) != 0) return std::int64_t{lua_tointeger(lua, index)};
  if (lua_type(lua, index) == LUA_TNUMBER) return sim::Real::from(lua_tonumber(lua, index));
  if (lua_type(lua, index) != LUA_TSTRING) return {};
  charge(lua, cost_of_bytes(lua_rawlen(lua, index)));
  return std::string{text_at(lua, index)};
}

void push_scalar(lua_State* lua, const sim::Value& scalar) {
  if (const bool* truth = scalar.boolean()) return push(lua, *truth);
  if (const std::int64_t* integer = scalar.integer()) return push(lua, *integer);
  if (const sim::Real* real = scalar.real()) return lua_pushnumber(lua, real->number());
  scalar.is_nil() ? lua_pushnil(lua) : push(lua, *scalar.string());
}

}  // namespace

Parcel ParcelPort::pack(lua_State* lua, int index) {
  std::size_t bytes = 0;
  return pack_value(lua, lua_absindex(lua, index), 0, bytes);
}

Parcel ParcelPort::pack_value(lua_State* lua, int index, int depth, std::size_t& bytes) {
  luaL_checkstack(lua, LUA_MINSTACK, nullptr);
  Parcel parcel;
  if (target_of(lua, index) != nullptr) {
    parcel = pack_proxy(lua, index);
  } else if (lua_istable(lua, index)) {
    return pack_table(lua, index, depth, bytes);
  } else if (lua_type(lua, index) == LUA_TUSERDATA) {
    parcel = Parcel::of(pack_thing(lua, index));
  } else if (lua_isfunction(lua, index)) {
    parcel = {.kind = Parcel::Kind::kFunction, .function = lua_topointer(lua, index)};
  } else {
    parcel.scalar = scalar_at(lua, index);
  }
  bytes += bytes_in(parcel);
  if (bytes > kMostParcelBytes) raise(lua, "this table is too large to copy or compare");
  return parcel;
}

Parcel ParcelPort::pack_table(lua_State* lua, int index, int depth, std::size_t& bytes) {
  if (depth == kDeepestParcel) {
    raise(lua, {"this table holds itself, or is nested more than ", kDeepestParcel, " deep"});
  }
  Parcel table{.kind = Parcel::Kind::kTable,
               .is_list = is_marked_as_list(lua, index),
               .is_read_only = is_read_only(lua, index)};
  bytes += sizeof table;
  const lua_Integer count = push_ordered_keys(lua, index);
  const int keys = lua_gettop(lua);
  table.entries.reserve(2 * static_cast<std::size_t>(count));
  for (lua_Integer at = 1; at <= count; ++at, lua_settop(lua, keys)) {
    lua_rawgeti(lua, keys, at);
    table.entries.push_back(pack_value(lua, keys + 1, depth + 1, bytes));
    get_own(lua, index);
    table.entries.push_back(pack_value(lua, keys + 1, depth + 1, bytes));
  }
  lua_pop(lua, 1);
  return table;
}

void ParcelPort::unpack(lua_State* lua, const Parcel& parcel) {
  luaL_checkstack(lua, LUA_MINSTACK, nullptr);
  if (parcel.kind == Parcel::Kind::kScalar) return push_scalar(lua, parcel.scalar);
  if (parcel.kind == Parcel::Kind::kThing) return unpack_thing(lua, parcel.thing);
  if (parcel.kind == Parcel::Kind::kFunction) raise(lua, "a test cannot give a room a function");
  charge(lua, std::ssize(parcel.entries));
  lua_newtable(lua);
  if (parcel.is_list) mark_as_list(lua, -1);
  for (std::size_t at = 0; at < parcel.entries.size(); at += 2) {
    unpack(lua, parcel.entries[at]);
    unpack(lua, parcel.entries[at + 1]);
    lua_rawset(lua, -3);
  }
  if (parcel.is_read_only) make_read_only(lua, "this table is read-only, as it is to a script");
}

}  // namespace sidestep::script::lua
