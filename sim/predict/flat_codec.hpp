#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "sim/core/random.hpp"
#include "sim/core/value.hpp"
#include "sim/game/shape.hpp"

// The flat encoding of any value that `visit_fields` describes, so that a new field reaches the
// predictor with no change to the wire or to any client.
//
// A struct is written as its difference from a base that both sides know: for each field that
// differs, its number from 1 and its value; then 0. All numbers are varints. The bytes mean nothing
// to a build whose structs differ, which `flat_layout` tells. Tables are left out.
namespace sidestep::sim {
namespace flat {

template <class T>
concept Number = std::is_integral_v<T> || std::is_enum_v<T>;

template <class T, template <class...> class Template>
inline constexpr bool kIs = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool kIs<Template<Arguments...>, Template> = true;

template <class T>
concept Array = requires { std::tuple_size<T>::value; };

template <class T>
concept LeftOut = std::is_empty_v<T> || std::is_same_v<T, Table>;

/// Calls `visit(field)` for each field of a struct, or each element of an array.
template <class T, class Visit>
void for_each_field(T& value, Visit visit) {
  if constexpr (Array<std::remove_const_t<T>>) {
    for (auto& element : value) visit(element);
  } else {
    visit_fields(value, [&](const char*, auto& field) { visit(field); });
  }
}

/// The field of `other` that is where `field` is in `owner`.
template <class T, class Field>
const Field& same_field(const T& other, const T& owner, const Field& field) {
  const auto bytes = [](const auto& value) { return reinterpret_cast<const char*>(&value); };
  return *reinterpret_cast<const Field*>(bytes(other) + (bytes(field) - bytes(owner)));
}

struct Writer {
  std::string& out;

  void varint(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7) out.push_back(static_cast<char>(value | 0x80));
    out.push_back(static_cast<char>(value));
  }

  template <class T>
  void write(const T& value, const T& base = T{}) {
    if constexpr (std::is_signed_v<T>) {
      const std::int64_t wide = +value;  // The plus says that a signed char is a number here.
      varint(static_cast<std::uint64_t>(wide) << 1 ^ static_cast<std::uint64_t>(wide >> 63));
    } else if constexpr (Number<T>) {
      varint(static_cast<std::uint64_t>(value));
    } else if constexpr (std::is_same_v<T, std::string>) {
      varint(value.size());
      out += value;
    } else if constexpr (kIs<T, std::vector>) {
      write_runs(value);
    } else if constexpr (kIs<T, std::optional> || kIs<T, std::shared_ptr>) {
      varint(value ? 1 : 0);
      if (value) write(*value);
    } else if constexpr (kIs<T, std::variant>) {
      varint(value.index());
      std::visit([&](const auto& held) { write(held); }, value);
    } else if constexpr (!LeftOut<T>) {
      std::uint64_t number = 0;
      for_each_field(value, [&](const auto& field) {
        const auto& usual = same_field(base, value, field);
        ++number;
        if (LeftOut<std::remove_cvref_t<decltype(field)>> || field == usual) return;
        varint(number);
        write(field, usual);
      });
      varint(0);
    }
  }

  void write(const Shape& shape) {
    write(shape.size());
    write(shape.words());
  }

  /// The size, and then each run of equal elements as its length and its element.
  template <class Element>
  void write_runs(const std::vector<Element>& list) {
    varint(list.size());
    for (std::size_t first = 0, end = 0; first < list.size(); first = end) {
      while (end < list.size() && list[end] == list[first]) ++end;
      // Only numbers make runs, so that a few bytes cannot ask for many copies of something large.
      if constexpr (Number<Element>) {
        varint(end - first);
      } else {
        end = first + 1;
      }
      write(list[first]);
    }
  }
};

struct Reader {
  std::string_view bytes;
  std::size_t memory_left = 0;
  bool ok = true;

  /// 0 once anything has gone wrong, which ends every loop.
  std::uint64_t varint() {
    std::uint64_t value = 0;
    for (int shift = 0; ok && shift < 64 && !bytes.empty(); shift += 7) {
      const auto byte = static_cast<std::uint8_t>(bytes.front());
      bytes.remove_prefix(1);
      value |= std::uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) return value;
    }
    ok = false;
    return 0;
  }

  std::size_t count_up_to(std::size_t most) {
    const std::uint64_t count = varint();
    ok = ok && count <= most;
    return ok ? static_cast<std::size_t>(count) : 0;
  }

  /// `value` holds the base to begin with.
  template <class T>
  void read(T& value) {
    if constexpr (std::is_signed_v<T>) {
      const std::uint64_t bits = varint();
      const auto wide = static_cast<std::int64_t>(bits >> 1 ^ (0 - (bits & 1)));
      value = static_cast<T>(wide);
      ok = ok && value == wide;
    } else if constexpr (Number<T>) {
      const std::uint64_t wide = varint();
      value = static_cast<T>(wide);
      ok = ok && static_cast<std::uint64_t>(value) == wide;
    } else if constexpr (std::is_same_v<T, std::string>) {
      const std::size_t size = count_up_to(bytes.size());
      value = bytes.substr(0, size);
      ok = ok && value.size() == size;
      bytes.remove_prefix(value.size());
    } else if constexpr (kIs<T, std::vector>) {
      read_runs(value);
    } else if constexpr (kIs<T, std::optional>) {
      value.reset();
      if (count_up_to(1) == 1) read(value.emplace());
    } else if constexpr (kIs<T, std::shared_ptr>) {
      auto held = std::make_shared<std::remove_const_t<typename T::element_type>>();
      const bool present = count_up_to(1) == 1;
      if (present) read(*held);
      value = present ? std::move(held) : nullptr;
    } else if constexpr (kIs<T, std::variant>) {
      read_variant(value);
    } else if constexpr (!LeftOut<T>) {
      std::uint64_t number = 0;
      std::uint64_t next = varint();
      for_each_field(value, [&](auto& field) {
        if (++number != next) return;
        read(field);
        next = varint();
      });
      ok = ok && next == 0;
    }
  }

  template <class Element>
  Element read_new() {
    if constexpr (std::is_same_v<Element, Shape>) {
      const auto size = read_new<Size>();
      std::optional<Shape> shape = Shape::of_words(size, read_new<std::vector<std::uint64_t>>());
      ok = ok && shape;
      return shape ? std::move(*shape) : Shape{{}};
    } else {
      Element element{};
      read(element);
      return element;
    }
  }

  template <class Element>
  void read_runs(std::vector<Element>& list) {
    const std::size_t size = count_up_to(memory_left / sizeof(Element));
    memory_left -= size * sizeof(Element);
    list.clear();
    while (ok && list.size() < size) {
      const std::size_t run = Number<Element> ? count_up_to(size - list.size()) : 1;
      list.push_back(read_new<Element>());
      ok = ok && run > 0;
      if (run > 1) list.insert(list.end(), run - 1, Element{list.back()});
    }
  }

  template <class... Choices>
  void read_variant(std::variant<Choices...>& value) {
    const std::size_t chosen = count_up_to(sizeof...(Choices) - 1);
    std::size_t index = 0;
    ((index++ == chosen ? read(value.template emplace<Choices>()) : void()), ...);
  }
};

struct Layout {
  std::uint64_t hash = 0;

  void mix(std::uint64_t value) { hash = Random{hash ^ value}.next(); }

  template <class T>
  void add(const T& usual = T{}) {
    if constexpr (Number<T>) {
      // The usual value is part of the encoding, since a field that has it is left out.
      mix(sizeof(T));
      mix(static_cast<std::uint64_t>(usual));
    } else if constexpr (std::is_same_v<T, std::vector<Shape>>) {
      add<Size>();
    } else if constexpr (kIs<T, std::vector> || kIs<T, std::optional>) {
      add<typename T::value_type>();
    } else if constexpr (kIs<T, std::shared_ptr>) {
      add<std::remove_const_t<typename T::element_type>>();
    } else if constexpr (kIs<T, std::variant>) {
      [&]<class... Choices>(const std::variant<Choices...>&) { (add<Choices>(), ...); }(usual);
    } else if constexpr (Array<T>) {
      for (const auto& element : usual) add(element);
    } else if constexpr (!LeftOut<T> && !std::is_same_v<T, std::string>) {
      visit_fields(usual, [&](std::string_view name, const auto& field) {
        for (const char letter : name) mix(static_cast<std::uint8_t>(letter));
        add(field);
      });
    }
  }
};

}  // namespace flat

/// Appends how `value` differs from `base`.
template <class T>
void write_flat(const T& value, const T& base, std::string& out) {
  flat::Writer{out}.write(value, base);
}

/// Turns the base in `value` into what was written. False if the bytes are not exactly one value,
/// or if its lists would take more than `max_bytes`. The value's own rules are not checked.
template <class T>
[[nodiscard]] bool read_flat(std::string_view bytes, std::size_t max_bytes, T& value) {
  flat::Reader reader{bytes, max_bytes};
  reader.read(value);
  return reader.ok && reader.bytes.empty();
}

/// Changes whenever the encoding of one of these types does.
template <class... Types>
[[nodiscard]] std::uint64_t flat_layout() {
  flat::Layout layout;
  (layout.add<Types>(), ...);
  return layout.hash;
}

}  // namespace sidestep::sim
