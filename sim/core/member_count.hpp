#pragma once

#include <cstddef>

namespace sidestep::sim {

/// Stands for any member in `member_count`.
struct AnyMember {
  template <class Member>
  operator Member() const;
};

/// How many members a plain struct has, for checking that a list of them is whole.
template <class Struct, class... Counted>
constexpr std::size_t member_count() {
  if constexpr (requires { Struct{Counted{}..., AnyMember{}}; }) {
    return member_count<Struct, Counted..., AnyMember>();
  } else {
    return sizeof...(Counted);
  }
}

}  // namespace sidestep::sim
