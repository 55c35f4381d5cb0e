#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <lua.hpp>
#include <string>
#include <string_view>

namespace sidestep::script::lua {

/// Text, or a whole number.
struct Piece {
  Piece(const char* given) : text{given} {}
  Piece(std::string_view given) : text{given} {}
  Piece(const std::string& given) : text{given} {}
  Piece(std::integral auto given) : number{static_cast<std::int64_t>(given)}, is_number{true} {}
  Piece(char) = delete;

  std::string_view text;
  std::int64_t number = 0;
  bool is_number = false;
};

/// Unlike `lua_pushfstring`, it takes nothing from the script's budgets, and keeps zero bytes.
std::string concat(std::initializer_list<Piece> pieces);

/// Raises a Lua error, with the line of the script that called.
[[noreturn]] void raise(lua_State* lua, std::string_view problem);
[[noreturn]] void raise(lua_State* lua, std::initializer_list<Piece> problem);
/// Raises "expected WANTED, but got" what is at `index`.
[[noreturn]] void reject(lua_State* lua, int index, std::string_view wanted);
/// In Lua's own words for an argument, and as `reject` for an option.
[[noreturn]] void reject_type(lua_State* lua, int index, const char* wanted);

struct Option {
  int table;  ///< Its index: that of an argument, or of another option.
  const char* name;
};
/// Pushes two marks, which refer to `option`. While they are on the stack, each of those errors
/// names it and its argument. A function that is called meanwhile has another stack.
void mark_option(lua_State* lua, Option& option);

}  // namespace sidestep::script::lua
