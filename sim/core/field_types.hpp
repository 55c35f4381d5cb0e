#pragma once

#include <cstddef>
#include <tuple>
#include <type_traits>

// For code that handles whatever `visit_fields` gives it. Such code is compiled again for each of
// some hundreds of fields, so it should do little but call functions that are not templates.
namespace sidestep::sim {

template <class T>
concept NumberField = std::is_integral_v<T> || std::is_enum_v<T>;

template <class T>
concept ArrayField = requires { std::tuple_size<T>::value; };

/// As in `kIs<T, std::vector>`.
template <class T, template <class...> class Template>
inline constexpr bool kIs = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool kIs<Template<Arguments...>, Template> = true;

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
