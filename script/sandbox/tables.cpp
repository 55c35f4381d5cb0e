#include <algorithm>
#include <numeric>
#include <vector>

#include "script/sandbox/library.hpp"
#include "script/sandbox/lists.hpp"
#include "script/sandbox/sandbox.hpp"

namespace sidestep::script::lua {
namespace {

/// For visiting each index from `first` to `last`, however far apart they are.
void charge_for_range(lua_State* lua, lua_Integer first, lua_Integer last) {
  if (last < first) return;
  const lua_Unsigned gap = static_cast<lua_Unsigned>(last) - static_cast<lua_Unsigned>(first);
  charge(lua, static_cast<std::int64_t>(std::min(gap, lua_Unsigned{1} << 50)) + 1);
}

// Asked only once a call, because __len could give the budget one answer and the loop another.
lua_Integer list_length(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  const lua_Integer length = luaL_len(lua, 1);
  luaL_argcheck(lua, length >= 0 && length < LUA_MAXINTEGER, 1, "its length is out of range");
  return length;
}

// A proxy's items are moved all at once. One by one, some would be in two places for a moment, for
// which it might have no room.
ProxyTarget* proxy_filled_to(lua_State* lua, lua_Integer length) {
  ProxyTarget* target = target_of(lua, 1);
  return target != nullptr && target->length() >= length ? target : nullptr;
}

/// As std::rotate, from `first` to the last item. False, with nothing done, unless it is a proxy.
bool rotate_proxy(lua_State* lua, lua_Integer first, lua_Integer middle, lua_Integer last) {
  ProxyTarget* target = proxy_filled_to(lua, last);
  if (target == nullptr) return false;
  std::vector<std::int64_t> sources(last - first + 1);
  std::iota(sources.begin(), sources.end(), first);
  std::ranges::rotate(sources, sources.begin() + (middle - first));
  target->reorder(lua, 1, first, sources);
  return true;
}

int table_insert(lua_State* lua) {
  const lua_Integer end = list_length(lua) + 1;
  const int arguments = lua_gettop(lua);
  if (arguments != 2 && arguments != 3) raise(lua, "wrong number of arguments to 'insert'");
  const lua_Integer place = arguments == 3 ? luaL_checkinteger(lua, 2) : end;
  luaL_argcheck(lua, place >= 1 && place <= end, 2, "position out of bounds");
  charge_for_range(lua, place, end);
  if (place < end && !lua_isnil(lua, 3) && proxy_filled_to(lua, end - 1) != nullptr) {
    lua_seti(lua, 1, end);
    rotate_proxy(lua, place, end, end);
    return 0;
  }
  for (lua_Integer at = end; at > place; --at) {
    lua_geti(lua, 1, at - 1);
    lua_seti(lua, 1, at);
  }
  lua_seti(lua, 1, place);
  return 0;
}

int table_remove(lua_State* lua) {
  const lua_Integer last = list_length(lua);
  lua_Integer at = luaL_optinteger(lua, 2, last);
  luaL_argcheck(lua, at == last || (at >= 1 && at <= last + 1), 2, "position out of bounds");
  charge_for_range(lua, at, last);
  lua_geti(lua, 1, at);
  if (at < last && rotate_proxy(lua, at, at + 1, last)) at = last;
  for (; at < last; ++at) {
    lua_geti(lua, 1, at + 1);
    lua_seti(lua, 1, at);
  }
  lua_pushnil(lua);
  lua_seti(lua, 1, at);
  return 1;
}

int table_concat(lua_State* lua) {
  lua_settop(lua, 4);
  if (lua_isnil(lua, 4)) {
    lua_pushinteger(lua, list_length(lua));
    lua_replace(lua, 4);
  }
  charge_for_range(lua, luaL_optinteger(lua, 3, 1), luaL_checkinteger(lua, 4));
  return call_stock(lua);
}

int table_move(lua_State* lua) {
  charge_for_range(lua, luaL_checkinteger(lua, 2), luaL_checkinteger(lua, 3));
  return call_stock(lua);
}

/// Compares two items of the list at index 3, by the function at index 2 if there is one.
bool sorts_before(lua_State* lua, lua_Integer first, lua_Integer second) {
  charge(lua, 2);
  lua_pushvalue(lua, 2);
  lua_rawgeti(lua, 3, first);
  lua_rawgeti(lua, 3, second);
  bool before = false;
  if (lua_isnil(lua, 2)) {
    before = lua_compare(lua, -2, -1, LUA_OPLT) != 0;
  } else {
    lua_call(lua, 2, 1);
    before = lua_toboolean(lua, -1) != 0;
  }
  lua_settop(lua, 3);
  return before;
}

// A merge sort: it keeps ties in order, and unlike std::stable_sort it is safe with a comparison
// that contradicts itself.
int table_sort(lua_State* lua) {
  const lua_Integer count = list_length(lua);
  if (!lua_isnoneornil(lua, 2)) luaL_checktype(lua, 2, LUA_TFUNCTION);
  charge_for_range(lua, 1, count);
  lua_settop(lua, 2);
  lua_newtable(lua);
  for (lua_Integer at = 1; at <= count; ++at) {
    lua_geti(lua, 1, at);
    lua_rawseti(lua, 3, at);
  }
  std::vector<std::int64_t> order(count);
  std::vector<std::int64_t> merged(count);
  std::iota(order.begin(), order.end(), 1);
  for (lua_Integer width = 1; width < count; width *= 2, order.swap(merged)) {
    for (lua_Integer start = 0; start < count; start += 2 * width) {
      const lua_Integer middle = std::min(start + width, count);
      const lua_Integer end = std::min(middle + width, count);
      for (lua_Integer out = start, left = start, right = middle; out < end; ++out) {
        const bool from_right =
            left == middle || (right < end && sorts_before(lua, order[right], order[left]));
        merged[out] = order[from_right ? right++ : left++];
      }
    }
  }
  if (ProxyTarget* target = count > 0 ? proxy_filled_to(lua, count) : nullptr) {
    target->reorder(lua, 1, 1, order);
    return 0;
  }
  for (lua_Integer at = 1; at <= count; ++at) {
    lua_rawgeti(lua, 3, order[at - 1]);
    lua_seti(lua, 1, at);
  }
  return 0;
}

}  // namespace

void patch_tables(lua_State* lua) {
  static constexpr luaL_Reg kFunctions[] = {{"insert", table_insert},
                                            {"list", table_list},
                                            {"remove", table_remove},
                                            {"sort", table_sort},
                                            {nullptr, nullptr}};
  luaL_setfuncs(lua, kFunctions, 0);
  wrap_function(lua, "concat", table_concat);
  wrap_function(lua, "move", table_move);
  wrap_function(lua, "unpack", charge_for_results);
}

}  // namespace sidestep::script::lua
