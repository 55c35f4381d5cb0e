#include "script/sandbox/concat.hpp"

namespace sidestep::script::lua {

std::string concat(std::initializer_list<Piece> pieces) {
  std::string whole;
  for (const Piece& piece : pieces) {
    piece.is_number ? whole += std::to_string(piece.number) : whole += piece.text;
  }
  return whole;
}

}  // namespace sidestep::script::lua
