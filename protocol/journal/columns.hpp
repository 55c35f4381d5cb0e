#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "protocol/journal/choice_names.hpp"
#include "protocol/journal/datum.hpp"
#include "sim/core/fields.hpp"
#include "sim/predict/flat_codec.hpp"

// Any value that `sim::visit_fields` describes, as the Column of journal.proto. Fields go by name,
// so a later release may add to them or reorder them: one that a file lacks keeps its default.
namespace sidestep::journal {

using sim::flat::kIs;

/// A `sim::Shape` keeps its fields to itself.
struct ShapeFields {
  sim::Size size;
  std::vector<std::uint64_t> words;
};

void visit_fields(sim::MaybeConst<ShapeFields> auto& shape, auto&& visit) {
  visit("size", shape.size);
  visit("words", shape.words);
}

void add_number(std::int64_t number, stored::Column& column);
/// Makes the field if it is new. It is looked for first at `likely`.
stored::Column& field_of(stored::Column& column, std::string_view name, int likely = 0);

template <class T>
void write_column(const T& value, stored::Column& column) {
  if constexpr (sim::flat::Number<T>) {
    add_number(static_cast<std::int64_t>(value), column);
  } else if constexpr (std::is_same_v<T, std::string>) {
    column.add_texts(value);
  } else if constexpr (std::is_same_v<T, sim::Table>) {
    write_table(value, *column.add_tables());
  } else if constexpr (std::is_same_v<T, sim::Shape>) {
    write_column(ShapeFields{value.size(), value.words()}, column);
  } else if constexpr (kIs<T, std::vector> || sim::flat::Array<T>) {
    add_number(std::ssize(value), column);
    if (value.empty()) return;
    stored::Column& items = field_of(column, "items");
    for (const auto& item : value) write_column(item, items);
  } else if constexpr (kIs<T, std::optional> || kIs<T, std::shared_ptr>) {
    add_number(value ? 1 : 0, column);
    if (value) write_column(*value, field_of(column, "value"));
  } else if constexpr (kIs<T, std::variant>) {
    const std::string_view name = name_of_choice(value);
    column.add_texts(name.data(), name.size());
    std::visit([&](const auto& held) { write_column(held, field_of(column, name)); }, value);
  } else if constexpr (!std::is_empty_v<T>) {
    int likely = 0;
    visit_fields(value, [&](const char* name, const auto& field) {
      write_column(field, field_of(column, name, likely++));
    });
  }
}

/// How far a column and its fields have been read. Every member may throw Unreadable.
class Cursor {
 public:
  /// What is read may take `bytes_left` of memory in all. Both must outlive it.
  Cursor(const stored::Column& column, std::size_t& bytes_left, const std::string& above = "");

  std::int64_t number();
  const std::string& text();
  sim::Table table();
  /// The next number, as the length of a list whose elements are each of this size.
  std::size_t length(std::size_t element_bytes);
  /// Null if the file has no such field. It is looked for first at `likely`.
  Cursor* field(std::string_view name, std::size_t likely = 0);

  /// Nothing may be left, or the file would not have been read whole.
  void finish() const;
  [[noreturn]] void refuse(const std::string& problem) const;

 private:
  const stored::Column* column_;
  std::size_t* bytes_left_;
  std::string path_;
  int number_ = 0;
  std::uint32_t repeats_ = 0;  ///< How often `number_` has been given.
  int text_ = 0;
  int table_ = 0;
  std::vector<Cursor> fields_;
};

template <class T>
void read_column(T& value, Cursor* cursor);

template <class Element>
Element read_element(Cursor* cursor) {
  if constexpr (std::is_same_v<Element, sim::Shape>) {
    auto [size, words] = read_element<ShapeFields>(cursor);
    std::optional<sim::Shape> shape = sim::Shape::of_words(size, std::move(words));
    if (!shape) throw Unreadable{"a tile's shape is impossible"};
    return std::move(*shape);
  } else {
    Element element{};
    read_column(element, cursor);
    return element;
  }
}

template <class... Choices>
void read_choice(std::variant<Choices...>& value, Cursor& cursor) {
  const std::string& name = cursor.text();
  const bool known =
      ((name == kChoiceName<Choices> &&
        (read_column(value.template emplace<Choices>(), cursor.field(name)), true)) ||
       ...);
  if (!known) cursor.refuse("names a choice that this release lacks");
}

/// With no cursor, the value stays as it is.
template <class T>
void read_column(T& value, Cursor* cursor) {
  if (cursor == nullptr) return;
  if constexpr (sim::flat::Number<T>) {
    const std::int64_t number = cursor->number();
    value = static_cast<T>(number);
    if (static_cast<std::int64_t>(value) != number) cursor->refuse("is out of range");
  } else if constexpr (std::is_same_v<T, std::string>) {
    value = cursor->text();
  } else if constexpr (std::is_same_v<T, sim::Table>) {
    value = cursor->table();
  } else if constexpr (kIs<T, std::vector>) {
    using Element = typename T::value_type;
    const std::size_t length = cursor->length(sizeof(Element));
    Cursor* items = cursor->field("items");
    value.clear();
    value.reserve(length);
    while (value.size() < length) value.push_back(read_element<Element>(items));
  } else if constexpr (sim::flat::Array<T>) {
    const std::size_t length = cursor->length(1);
    if (length > value.size()) cursor->refuse("is too long");
    for (std::size_t at = 0; at < length; ++at) read_column(value[at], cursor->field("items"));
  } else if constexpr (kIs<T, std::optional>) {
    value.reset();
    if (cursor->number() != 0) read_column(value.emplace(), cursor->field("value"));
  } else if constexpr (kIs<T, std::shared_ptr>) {
    using Held = std::remove_const_t<typename T::element_type>;
    value.reset();
    if (cursor->length(sizeof(Held)) == 0) return;
    value = std::make_shared<Held>(read_element<Held>(cursor->field("value")));
  } else if constexpr (kIs<T, std::variant>) {
    read_choice(value, *cursor);
  } else if constexpr (!std::is_empty_v<T>) {
    std::size_t likely = 0;
    visit_fields(value, [&](const char* name, auto& field) {
      read_column(field, cursor->field(name, likely++));
    });
  }
}

/// Throws Unreadable, also if its lists would take more than `most_bytes`.
template <class T>
T read_whole(const stored::Column& column, std::size_t most_bytes) {
  Cursor cursor{column, most_bytes};
  T value = read_element<T>(&cursor);
  cursor.finish();
  return value;
}

}  // namespace sidestep::journal
