#include "protocol/journal/world_codec.hpp"

#include <array>
#include <optional>

#include "protocol/journal/columns.hpp"
#include "protocol/journal/table_codec.hpp"
#include "sim/core/field_types.hpp"
#include "sim/game/game_fields.hpp"
#include "sim/game/sectors/layout.hpp"
#include "sim/world/unpacked_state.hpp"

namespace sidestep::journal {
namespace {

using sim::kIs;

struct ColumnWriter {
  stored::Column& column;
  bool marks_unsigned = false;
  int likely = 0;

  [[nodiscard]] ColumnWriter field(std::string_view name, int place = 0) const {
    return {field_of(column, name, place), marks_unsigned};
  }

  [[gnu::noinline]] void operator()(std::string_view name, const auto& value) {
    field(name, likely++).write(value);
  }

  template <class... Choices>
  void write(const std::variant<Choices...>& value) const {
    const std::string_view name = std::array{kChoiceName<Choices>...}[value.index()];
    column.add_texts(name.data(), name.size());
    std::visit([chosen = field(name)](const auto& held) { chosen.write(held); }, value);
  }

  template <class T>
  void write(const T& value) const {
    if constexpr (sim::NumberField<T>) {
      add_number(static_cast<std::int64_t>(value), column);
      if (std::is_same_v<T, std::uint64_t> && marks_unsigned) field_of(column, "unsigned");
    } else if constexpr (std::is_same_v<T, std::string>) {
      column.add_texts(value);
    } else if constexpr (std::is_same_v<T, sim::Table>) {
      write_table(value, *column.add_tables());
    } else if constexpr (std::is_same_v<T, sim::Shape>) {
      write(ShapeFields{value.size(), value.words()});
    } else if constexpr (kIs<T, std::vector> || sim::ArrayField<T>) {
      add_number(std::ssize(value), column);
      if (value.empty()) return;
      const ColumnWriter items = field("items");
      for (const auto& item : value) items.write(item);
    } else if constexpr (kIs<T, std::optional> || kIs<T, std::shared_ptr>) {
      add_number(value ? 1 : 0, column);
      if (value) field("value").write(*value);
    } else if constexpr (!std::is_empty_v<T>) {
      visit_fields(value, ColumnWriter{column, marks_unsigned});
    }
  }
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

void read_list(std::vector<sim::Shape>& shapes, Cursor& cursor) {
  shapes.clear();
  for (std::size_t left = cursor.length(sizeof(sim::Shape)); left > 0; --left) {
    ShapeFields fields{};
    read_column(fields, cursor.field("items"));
    std::optional<sim::Shape> shape = sim::Shape::of_words(fields.size, std::move(fields.words));
    if (!shape) throw Unreadable{"a tile's shape is impossible"};
    shapes.push_back(std::move(*shape));
  }
}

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
    value = read_table(cursor->table());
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

}  // namespace

void write_game(const sim::Game& game, stored::Column& out) { ColumnWriter{out}.write(game); }

void write_state(const sim::WorldState& state, stored::Column& out, bool marks_unsigned) {
  ColumnWriter{out, marks_unsigned}.write(sim::UnpackedState{state});
}

sim::Game read_game(const stored::Column& column, std::size_t most_bytes) {
  auto game = read_whole<sim::Game>(column, most_bytes);
  if (const std::optional<std::string> fault = sim::find_fault(game)) {
    throw Unreadable{"its world has a fault: " + *fault};
  }
  for (sim::Level& level : game.levels) {
    if (level.sectors) level.layout = std::make_shared<const sim::sectors::Layout>(level.sectors);
  }
  return game;
}

sim::WorldState read_state(const stored::Column& column, std::size_t most_bytes) {
  return read_whole<sim::UnpackedState>(column, most_bytes).packed();
}

}  // namespace sidestep::journal
