#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/journal/choice_names.hpp"
#include "protocol/journal/datum.hpp"
#include "sim/core/field_types.hpp"
#include "sim/core/fields.hpp"

// Any value that `sim::visit_fields` describes, as the Column of journal.proto. Fields go by name,
// so a later release may add to them or reorder them: one that a file lacks keeps its default.
namespace sidestep::journal {

using sim::kIs;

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
void add_text(std::string_view text, stored::Column& column);
/// Makes the field if it is new. It is looked for first at `likely`.
stored::Column& field_of(stored::Column& column, std::string_view name, int likely = 0);

template <class T>
void write_column(const T& value, stored::Column& column);

struct FieldWriter {
  stored::Column& column;
  int likely = 0;

  [[gnu::noinline]] void operator()(std::string_view name, const auto& field) {
    write_column(field, field_of(column, name, likely++));
  }
};

template <class T>
void write_column(const T& value, stored::Column& column) {
  if constexpr (sim::NumberField<T>) {
    add_number(static_cast<std::int64_t>(value), column);
  } else if constexpr (std::is_same_v<T, std::string>) {
    add_text(value, column);
  } else if constexpr (std::is_same_v<T, sim::Table>) {
    write_table(value, *column.add_tables());
  } else if constexpr (std::is_same_v<T, sim::Shape>) {
    write_column(ShapeFields{value.size(), value.words()}, column);
  } else if constexpr (kIs<T, std::vector> || sim::ArrayField<T>) {
    add_number(std::ssize(value), column);
    if (value.empty()) return;
    stored::Column& items = field_of(column, "items");
    for (const auto& item : value) write_column(item, items);
  } else if constexpr (kIs<T, std::optional> || kIs<T, std::shared_ptr>) {
    add_number(value ? 1 : 0, column);
    if (value) write_column(*value, field_of(column, "value"));
  } else if constexpr (kIs<T, std::variant>) {
    const std::string_view name = name_of_choice(value);
    add_text(name, column);
    std::visit([&](const auto& held) { write_column(held, field_of(column, name)); }, value);
  } else if constexpr (!std::is_empty_v<T>) {
    visit_fields(value, FieldWriter{column});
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
  [[noreturn]] void refuse(const char* problem) const;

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

struct FieldReader {
  Cursor& cursor;
  std::size_t likely = 0;

  [[gnu::noinline]] void operator()(std::string_view name, auto& field) {
    read_column(field, cursor.field(name, likely++));
  }
};

void read_list(std::vector<sim::Shape>& shapes, Cursor& cursor);

template <class Element>
void read_list(std::vector<Element>& list, Cursor& cursor) {
  std::vector<Element>(cursor.length(sizeof(Element))).swap(list);
  Cursor* items = cursor.field("items");
  for (Element& element : list) read_column(element, items);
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
  if constexpr (sim::NumberField<T>) {
    const std::int64_t number = cursor->number();
    value = static_cast<T>(number);
    if (static_cast<std::int64_t>(value) != number) cursor->refuse("is out of range");
  } else if constexpr (std::is_same_v<T, std::string>) {
    value = cursor->text();
  } else if constexpr (std::is_same_v<T, sim::Table>) {
    value = cursor->table();
  } else if constexpr (kIs<T, std::vector>) {
    read_list(value, *cursor);
  } else if constexpr (sim::ArrayField<T>) {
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
    auto held = std::make_shared<Held>();
    read_column(*held, cursor->field("value"));
    value = std::move(held);
  } else if constexpr (kIs<T, std::variant>) {
    read_choice(value, *cursor);
  } else if constexpr (!std::is_empty_v<T>) {
    visit_fields(value, FieldReader{*cursor});
  }
}

/// Throws Unreadable, also if its lists would take more than `most_bytes`.
template <class T>
T read_whole(const stored::Column& column, std::size_t most_bytes) {
  Cursor cursor{column, most_bytes};
  T value{};
  read_column(value, &cursor);
  cursor.finish();
  return value;
}

}  // namespace sidestep::journal
