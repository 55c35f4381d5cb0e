#pragma once

#include <memory>

#include "sim/core/field_types.hpp"
#include "sim/game/tile_map.hpp"

// The flat encoding of any value that `visit_fields` describes, so that a new field reaches the
// predictor with no change to the wire or to any client.
//
// A struct is written as its difference from a base that both sides know: for each field that
// differs, its number from 1 and its value; then 0. All is varints, even text, as compact snapshots
// need. The bytes mean nothing to a build whose structs differ, which `layout_of` tells. Tables are
// left out.
namespace sidestep::sim::flat {

/// An optional and a shared pointer are each a choice between nothing and their value.
enum class Form : std::uint8_t { kLeftOut, kNumber, kText, kList, kShapes, kChoice, kStruct };

/// A number; a list's size and its elements; or which choice was made, and its value.
struct Contents {
  std::uint64_t number = 0;
  const void* held = nullptr;
};

/// What the codec knows of a type. Since it goes by these, it is compiled once and not for each
/// of some hundreds of fields.
struct Type {
  const char* name = "";        ///< If it is a field.
  const void* usual = nullptr;  ///< Its default. That of a field lies within that of its struct.
  std::size_t size = 0;
  Form form = Form::kLeftOut;
  bool is_signed = false;
  bool (*equal)(const void*, const void*) = nullptr;  ///< If it is a field that is not left out.
  /// These two are for numbers, lists and choices. `make` gives what is then held.
  Contents (*look)(const void* value) = nullptr;
  void* (*make)(void* value, std::uint64_t number) = nullptr;
  std::vector<Type> parts;  ///< Its fields, its element, or its choices.

  Type& add_part(const char* part_name, const void* part_usual, std::size_t part_size, Form how);
};

template <class T>
constexpr Form form_of() {
  if (std::is_empty_v<T> || std::is_same_v<T, Table>) return Form::kLeftOut;
  if (NumberField<T>) return Form::kNumber;
  if (std::is_same_v<T, std::string>) return Form::kText;
  if (std::is_same_v<T, std::vector<Shape>>) return Form::kShapes;
  if (kIs<T, std::vector>) return Form::kList;
  const bool chooses = kIs<T, std::variant> || kIs<T, std::optional> || kIs<T, std::shared_ptr>;
  return chooses ? Form::kChoice : Form::kStruct;
}

template <class T>
Contents look(const void* address) {
  const T& value = *static_cast<const T*>(address);
  if constexpr (NumberField<T>) {
    return {static_cast<std::uint64_t>(value)};
  } else if constexpr (kIs<T, std::vector>) {
    return {value.size(), value.data()};
  } else if constexpr (kIs<T, std::variant>) {
    return {value.index(), std::visit([](auto& held) -> const void* { return &held; }, value)};
  } else {
    return value ? Contents{1, &*value} : Contents{};
  }
}

template <class T>
void* make(void* address, std::uint64_t number) {
  T& value = *static_cast<T*>(address);
  void* held = nullptr;
  if constexpr (NumberField<T>) {
    value = static_cast<T>(number);
  } else if constexpr (kIs<T, std::vector>) {
    T(static_cast<std::size_t>(number)).swap(value);
    held = value.data();
  } else if constexpr (kIs<T, std::variant>) {
    [&]<class... Choices>(std::variant<Choices...>& choice) {
      ((held = number-- == 0 ? &choice.template emplace<Choices>() : held), ...);
    }(value);
  } else if (number == 0) {
    value.reset();
  } else if constexpr (kIs<T, std::optional>) {
    held = &value.emplace();
  } else {
    const auto made = std::make_shared<std::remove_const_t<typename T::element_type>>();
    held = made.get();
    value = made;
  }
  return held;
}

/// Adds parts to a type.
struct Describer {
  Type& whole;

  template <class Field>
  [[gnu::noinline]] void operator()(const char* name, const Field& field) const {
    Type& type = add(name, field);
    if constexpr (form_of<Field>() != Form::kLeftOut) {
      type.equal = [](const void* one, const void* other) {
        return *static_cast<const Field*>(one) == *static_cast<const Field*>(other);
      };
    }
  }

  template <class T>
  Type& add_usual() const {
    static const T usual{};
    return add("", usual);
  }

  template <class T>
  Type& add(const char* name, const T& usual) const {
    constexpr Form kForm = form_of<T>();
    Type& type = whole.add_part(name, &usual, sizeof(T), kForm);
    const Describer parts{type};
    if constexpr (kForm == Form::kNumber || kForm == Form::kList || kForm == Form::kChoice) {
      type.is_signed = std::is_signed_v<T>;
      type.look = look<T>;
      type.make = make<T>;
    }
    if constexpr (kForm == Form::kShapes) {
      parts.add_usual<Size>();
    } else if constexpr (kForm == Form::kList) {
      parts.add_usual<typename T::value_type>();
    } else if constexpr (kIs<T, std::variant>) {
      [&]<class... All>(const std::variant<All...>&) { (parts.add_usual<All>(), ...); }(usual);
    } else if constexpr (kForm == Form::kChoice) {
      parts.add_usual<std::monostate>();
      parts.add_usual<std::remove_cvref_t<decltype(*usual)>>();
    } else if constexpr (ArrayField<T>) {
      for (const auto& element : usual) parts("", element);
    } else if constexpr (kForm == Form::kStruct) {
      visit_fields(usual, parts);
    }
    return type;
  }
};

template <class T>
const Type& type_of() {
  static Type owner;
  static const Type& type = Describer{owner}.add_usual<T>();
  return type;
}

/// Where a struct has one of its fields.
[[nodiscard]] const void* field_in(const Type& whole, const Type& field, const void* value);

/// Changes whenever the type's encoding does. `hash` is that of the types before it, if any.
[[nodiscard]] std::uint64_t layout_of(const Type& type, std::uint64_t hash);

void write(const Type& type, const void* value, const void* base, std::string& out);
[[nodiscard]] bool read(const Type& type, std::string_view& bytes, std::size_t max_bytes,
                        void* value);

/// Appends how `value` differs from `base`.
template <class T>
void write(const T& value, const T& base, std::string& out) {
  write(type_of<T>(), &value, &base, out);
}

/// Takes a value off the front of `bytes`, and turns the base in `value` into it. False if it is
/// damaged, or if its lists would take more than `max_bytes`. Its own rules are not checked.
template <class T>
[[nodiscard]] bool read(std::string_view& bytes, std::size_t max_bytes, T& value) {
  return read(type_of<T>(), bytes, max_bytes, &value);
}

}  // namespace sidestep::sim::flat
