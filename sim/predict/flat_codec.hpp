#pragma once

#include <algorithm>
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

#include "sim/core/field_types.hpp"
#include "sim/core/value.hpp"
#include "sim/game/tile_map.hpp"

// The flat encoding of any value that `visit_fields` describes, so that a new field reaches the
// predictor with no change to the wire or to any client.
//
// A struct is written as its difference from a base that both sides know: for each field that
// differs, its number from 1 and its value; then 0. All numbers are varints. The bytes mean nothing
// to a build whose structs differ, which `flat_layout` tells. Tables are left out.
namespace sidestep::sim {
namespace flat {

template <class T>
concept LeftOut = std::is_empty_v<T> || std::is_same_v<T, Table>;

/// Calls `visit(name, field)` for each field of a struct, or each element of an array.
template <class T>
void for_each_field(T& value, auto& visit) {
  if constexpr (ArrayField<std::remove_const_t<T>>) {
    for (auto& element : value) visit("", element);
  } else {
    visit_fields(value, visit);
  }
}

/// A signed number has its sign in the lowest bit, so that small ones stay short.
template <NumberField T>
std::uint64_t bits_of(T value) {
  if constexpr (std::is_signed_v<T>) {
    const std::int64_t wide = +value;  // The plus says that a signed char is a number here.
    return static_cast<std::uint64_t>(wide) << 1 ^ static_cast<std::uint64_t>(wide >> 63);
  } else {
    return static_cast<std::uint64_t>(value);
  }
}

struct Writer {
  std::string& out;

  void varint(std::uint64_t value);
  void number_field(std::uint64_t number, std::uint64_t bits);

  struct Fields {
    Writer& writer;
    StructPair value_and_base;
    std::uint64_t number = 0;

    template <class Field>
    void operator()(const char* /*name*/, const Field& field) {
      ++number;
      const Field& usual = value_and_base.counterpart(field);
      if constexpr (NumberField<Field>) {
        if (field != usual) writer.number_field(number, bits_of(field));
      } else if constexpr (!LeftOut<Field>) {
        if (field != usual) writer.write_field(number, field, usual);
      }
    }
  };

  template <class T>
  [[gnu::noinline]] void write_field(std::uint64_t number, const T& value, const T& base) {
    varint(number);
    write(value, base);
  }

  template <class T>
  void write(const T& value, const T& base = T{}) {
    if constexpr (NumberField<T>) {
      varint(bits_of(value));
    } else if constexpr (std::is_same_v<T, std::string>) {
      write_text(value);
    } else if constexpr (kIs<T, std::vector>) {
      write_list(value);
    } else if constexpr (kIs<T, std::optional> || kIs<T, std::shared_ptr>) {
      varint(value ? 1 : 0);
      if (value) write(*value);
    } else if constexpr (kIs<T, std::variant>) {
      varint(value.index());
      std::visit([&](const auto& held) { write(held); }, value);
    } else if constexpr (!LeftOut<T>) {
      Fields fields{*this, {&value, &base}};
      for_each_field(value, fields);
      varint(0);
    }
  }

  void write_text(std::string_view text);
  void write_list(const std::vector<Shape>& shapes);

  /// The size, and then the elements. Numbers go in runs, each a length and a number. Nothing else
  /// does, so that a few bytes cannot ask for many copies of something large.
  template <class Element>
  void write_list(const std::vector<Element>& list) {
    varint(list.size());
    if constexpr (NumberField<Element>) {
      for (std::size_t first = 0, end = 0; first < list.size(); first = end) {
        while (end < list.size() && list[end] == list[first]) ++end;
        number_field(end - first, bits_of(list[first]));
      }
    } else {
      for (const Element& element : list) write(element);
    }
  }
};

struct Reader {
  std::string_view bytes;
  std::size_t memory_left = 0;
  bool ok = true;

  /// 0 once anything has gone wrong, which ends every loop.
  std::uint64_t varint();
  std::size_t count_up_to(std::size_t most);
  /// The size of a list, which is charged to `memory_left`.
  std::size_t list_size(std::size_t element_bytes, bool has_runs);

  struct Fields {
    Reader& reader;
    std::uint64_t next;
    std::uint64_t number = 0;

    void operator()(const char* /*name*/, auto& field) {
      if (++number == next) next = reader.read_field(field);
    }
  };

  /// Gives the number of the next field.
  template <class T>
  [[gnu::noinline]] std::uint64_t read_field(T& value) {
    read(value);
    return varint();
  }

  /// `value` holds the base to begin with.
  template <class T>
  void read(T& value) {
    if constexpr (NumberField<T>) {
      const std::uint64_t bits = varint();
      value = static_cast<T>(std::is_signed_v<T> ? bits >> 1 ^ (0 - (bits & 1)) : bits);
      ok = ok && bits_of(value) == bits;
    } else if constexpr (std::is_same_v<T, std::string>) {
      read_text(value);
    } else if constexpr (kIs<T, std::vector>) {
      read_list(value);
    } else if constexpr (kIs<T, std::optional>) {
      value.reset();
      if (count_up_to(1) == 1) read(value.emplace());
    } else if constexpr (kIs<T, std::shared_ptr>) {
      value.reset();
      if (count_up_to(1) == 0) return;
      auto held = std::make_shared<std::remove_const_t<typename T::element_type>>();
      read(*held);
      value = std::move(held);
    } else if constexpr (kIs<T, std::variant>) {
      read_variant(value);
    } else if constexpr (!LeftOut<T>) {
      Fields fields{*this, varint()};
      for_each_field(value, fields);
      ok = ok && fields.next == 0;
    }
  }

  void read_text(std::string& text);
  void read_list(std::vector<Shape>& shapes);

  template <class Element>
  void read_list(std::vector<Element>& list) {
    std::vector<Element>(list_size(sizeof(Element), NumberField<Element>)).swap(list);
    for (std::size_t at = 0; ok && at < list.size();) {
      if constexpr (NumberField<Element>) {
        const std::size_t run = count_up_to(list.size() - at);
        Element number{};
        read(number);
        ok = ok && run > 0;
        std::fill_n(&list[at], run, number);
        at += run;
      } else {
        read(list[at++]);
      }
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

  void mix(std::uint64_t value);
  void mix_name(std::string_view name);

  template <class T>
  [[gnu::noinline]] void operator()(const char* name, const T& usual) {
    mix_name(name);
    if constexpr (NumberField<T>) {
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
    } else if constexpr (!LeftOut<T> && !std::is_same_v<T, std::string>) {
      for_each_field(usual, *this);
    }
  }

  template <class T>
  void add() {
    (*this)("", T{});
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
