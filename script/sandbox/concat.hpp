#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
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

}  // namespace sidestep::script::lua
