#pragma once

#include <cstdint>
#include <lua.hpp>
#include <memory>
#include <span>
#include <vector>

// Tables whose entries are kept outside Lua. A proxy is an empty table, whose metatable and the
// sandbox's library pass each use of it on to its target.

namespace sidestep::script::lua {

/// `proxy`, `key` and `value` are absolute indexes on the stack. Each member charges for its work.
class ProxyTarget {
 public:
  virtual ~ProxyTarget() = default;

  /// As lua_rawget and lua_rawset, but neither pops anything.
  virtual void push_entry(lua_State* lua, int proxy, int key) = 0;
  virtual void set_entry(lua_State* lua, int proxy, int key, int value) = 0;
  /// Raises an error that names the key, if it may not be changed at present.
  virtual void check_changeable(lua_State* lua, int key) const = 0;
  /// For `table.list`. An error names the key.
  virtual void mark_as_list(lua_State* lua, int key) = 0;

  /// Every key from 1 to this is present.
  [[nodiscard]] virtual lua_Integer length() const = 0;
  /// Gives each key `first + i` the value of key `sources[i]`, all at once. All are within
  /// `length`.
  virtual void reorder(lua_State* lua, int proxy, lua_Integer first,
                       std::span<const std::int64_t> sources) = 0;

  /// Numbers a loop, which is not to meet the keys that are added from here on.
  virtual lua_Integer start_loop() = 0;
  /// Pushes the key after `key` in the order of key_order.hpp, or nil. Loop 0 meets every key.
  virtual void push_next_key(lua_State* lua, int key, lua_Integer loop) = 0;
};

/// Owns the targets of a sandbox's proxies, in the order of their ids. No id is used again.
struct ProxyTargets {
  void clear() {
    first_id += std::ssize(live);
    live.clear();
  }

  std::vector<std::unique_ptr<ProxyTarget>> live;
  lua_Integer first_id = 0;
};

/// Turns an empty table into a proxy. It keeps the behaviour of any metatable that it has.
void make_proxy(lua_State* lua, int table, std::unique_ptr<ProxyTarget> target);
/// Null unless the value is a proxy.
ProxyTarget* target_of(lua_State* lua, int index);
/// Replaces the metatable or the nil on top of the stack with one that does the same for a proxy.
void fit_metatable_to_proxy(lua_State* lua);

}  // namespace sidestep::script::lua
