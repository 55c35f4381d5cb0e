#pragma once

#include <cstdint>
#include <span>
#include <variant>

#include "sim/core/field_types.hpp"
#include "sim/core/fields.hpp"

namespace sidestep::sim {

/// Gives `put` each number of a value, in the order of its `visit_fields`. A list starts with its
/// length, an optional with whether it is there, and a variant with its index. What `put` accepts
/// whole is given whole.
template <class Put>
struct NumberWriter {
  Put put;

  template <class Field>
  void operator()(const char* name, const Field& field) {
    if constexpr (std::is_same_v<Field, char>) {
      put(std::uint64_t{static_cast<std::uint8_t>(field)});  // Its sign depends on the machine.
    } else if constexpr (NumberField<Field>) {
      put(static_cast<std::uint64_t>(field));
    } else if constexpr (requires { put(field); }) {
      put(field);
    } else if constexpr (requires { field.size(); }) {
      put(std::uint64_t{field.size()});
      for (const auto& element : field) (*this)(name, element);
    } else if constexpr (requires { field.has_value(); }) {
      (*this)(name, field.has_value());
      if (field) (*this)(name, *field);
    } else if constexpr (requires { field.index(); }) {
      put(std::uint64_t{field.index()});
      std::visit([&](const auto& held) { (*this)(name, held); }, field);
    } else if constexpr (!std::is_empty_v<Field>) {
      visit_fields(field, *this);
    }
  }
};

/// Reads back what a `NumberWriter` gave.
struct NumberReader {
  std::span<const std::int64_t> left;
  bool failed = false;

  template <class Field>
  void operator()(const char* name, Field& field) {
    if constexpr (std::is_same_v<Field, char>) {
      field = static_cast<char>(next_below(256));
    } else if constexpr (NumberField<Field>) {
      const std::int64_t number = next();
      field = static_cast<Field>(number);
      failed |= static_cast<std::int64_t>(field) != number;
    } else if constexpr (requires { field.size(); }) {
      const std::size_t length = next_below(left.size());
      if constexpr (requires { field.resize(length); }) field.resize(length);
      for (auto& element : field) (*this)(name, element);
    } else if constexpr (requires { field.has_value(); }) {
      field.reset();
      if (next_below(2) == 1) (*this)(name, field.emplace());
    } else if constexpr (requires { field.index(); }) {
      read_choice(name, field, next_below(std::variant_size_v<Field>));
    } else if constexpr (!std::is_empty_v<Field>) {
      visit_fields(field, *this);
    }
  }

  std::int64_t next() {
    failed |= left.empty();
    if (failed) return 0;
    const std::int64_t number = left.front();
    left = left.subspan(1);
    return number;
  }

  std::size_t next_below(std::size_t limit) {
    const auto number = static_cast<std::uint64_t>(next());
    failed |= number >= limit;
    return failed ? 0 : static_cast<std::size_t>(number);
  }

  template <class... Choices>
  void read_choice(const char* name, std::variant<Choices...>& field, std::size_t index) {
    std::size_t at = 0;
    ((at++ == index ? (*this)(name, field.template emplace<Choices>()) : void()), ...);
  }
};

}  // namespace sidestep::sim
