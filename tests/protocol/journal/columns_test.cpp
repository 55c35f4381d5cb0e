#include "protocol/journal/columns.hpp"

#include <gmock/gmock.h>

#include <set>
#include <sstream>

#include "protocol/journal/difference.hpp"
#include "protocol/journal/world_codec.hpp"
#include "sim/core/field_types.hpp"
#include "sim/game/game_fields.hpp"
#include "sim/world/unpacked_state.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/temp_dir.hpp"

namespace sidestep::journal {
namespace {

using sim::Fixed;
using sim::kIs;

sim::PackedCharacters characters_doing(const sim::ActionState& action) {
  return sim::pack({{{.entity = {1, 3}, .character = {.action = action}, .death_ticks = 0}}});
}

sim::WorldState busy_state() {
  sim::WorldState state{.spawned = 2, .random = {UINT64_MAX}, .ticks = 90};
  state.entities = {{.id = {0, 1}, .position = {Fixed{INT64_MIN}}}, {.id = {1, 3}, .born = 1}};
  state.entities[1].spec.boxes = {{0, 0, 4, 4}, {-8, 0, 0, 4}};
  sim::Table inner;
  inner.set(-5, sim::Real{0x7ff8000000000123});
  inner.set(std::string_view{"\xff\0", 2}, std::string{"\0\xfe", 2});
  inner.set("empty", sim::Table{});
  inner.set("no", false);
  state.room_data.set("inner", inner);
  state.tables = {{{1, 3}, inner}};
  state.walks = {{.walker = {1, 3}}};
  state.walks[0].course.target = sim::Position{Fixed{7}};
  state.characters = characters_doing(sim::states::Roll{});
  state.sectors = {{.move = sim::PlaneMove{.speed = Fixed{9}}}};
  return state;
}

stored::Column column_of(const sim::WorldState& state) {
  stored::Column written;
  write_state(state, written);
  stored::Column parsed;
  EXPECT_TRUE(parsed.ParseFromString(written.SerializeAsString()));
  return parsed;
}

stored::Column& at_path(stored::Column& column, std::initializer_list<const char*> path) {
  stored::Column* found = &column;
  for (const char* name : path) found = &field_of(*found, name);
  return *found;
}

std::string refusal_of(const stored::Column& column) {
  try {
    read_state(column, 1 << 20);
  } catch (const Unreadable& error) {
    return error.what();
  }
  return "";
}

TEST(Columns, AStateComesBackBitForBit) {
  EXPECT_EQ(read_state(column_of(busy_state())), busy_state());
  EXPECT_EQ(read_state(column_of({})), sim::WorldState{});
}

TEST(Columns, TheDeepestDataComesBack) {
  sim::WorldState state = busy_state();
  while (state.tables[0].data.depth() < sim::kMaxValueDepth) {
    sim::Table outer;
    outer.set(1, state.tables[0].data);
    state.tables[0].data = outer;
  }
  EXPECT_EQ(read_state(column_of(state)), state);
}

TEST(Columns, FieldsGoByNameAndOneThatIsMissingTakesItsDefault) {
  stored::Column column = column_of(busy_state());
  auto& spec = *at_path(column, {"entities", "items", "spec"}).mutable_fields();
  spec.erase(std::ranges::find(spec, "solid", &stored::Column::name));
  std::reverse(spec.pointer_begin(), spec.pointer_end());
  EXPECT_EQ(read_state(column), busy_state());
}

TEST(Columns, WhatCannotBeReadWholeIsRefusedByName) {
  const auto after = [](const std::function<void(stored::Column&)>& change) {
    stored::Column column = column_of(busy_state());
    change(column);
    return refusal_of(column);
  };
  EXPECT_EQ(after([](auto& all) { add_number(1, at_path(all, {"entities", "items", "mood"})); }),
            "its field \"entities.items.mood\" has values that this release has no place for");
  EXPECT_EQ(after([](auto& all) { at_path(all, {"entities"}).set_numbers(0, 3); }),
            "its field \"entities.items.id.slot\" has too few values");
  EXPECT_EQ(after([](auto& all) { at_path(all, {"entities"}).set_numbers(0, -1); }),
            "its field \"entities\" would take too much memory");
  EXPECT_EQ(
      after([](auto& all) { at_path(all, {"entities", "items", "jumps"}).set_numbers(0, -1); }),
      "its field \"entities.items.jumps\" is out of range");
  EXPECT_THAT(after([](auto& all) {
                at_path(all, {"cast", "actors", "items", "character", "move"}).set_texts(0, "fly");
              }),
              testing::HasSubstr("move\" names a choice that this release lacks"));
}

/// Adds the path of every field that a value of this type could have.
template <class T>
void list_fields(const std::string& path, std::set<std::string>& paths) {
  if constexpr (sim::NumberField<T> || std::is_empty_v<T> || std::is_same_v<T, std::string> ||
                std::is_same_v<T, sim::Table>) {
    paths.insert(path);
  } else if constexpr (std::is_same_v<T, sim::Shape>) {
    list_fields<ShapeFields>(path, paths);
  } else if constexpr (kIs<T, std::vector> || sim::ArrayField<T>) {
    list_fields<typename T::value_type>(path + "[]", paths);
  } else if constexpr (kIs<T, std::optional> || kIs<T, std::shared_ptr>) {
    list_fields<std::remove_cvref_t<decltype(*T{})>>(path + '?', paths);
  } else if constexpr (kIs<T, std::variant>) {
    [&]<class... Choices>(const std::variant<Choices...>&) {
      (list_fields<Choices>(path + '|' + std::string{kChoiceName<Choices>}, paths), ...);
    }(T{});
  } else {
    const T value{};
    visit_fields(value, [&]<class Field>(const char* name, const Field&) {
      list_fields<Field>(path + '.' + name, paths);
    });
  }
}

// Files hold these names, so none may go. A new one needs a line, and raises both versions.
TEST(Columns, TheFieldsAreThoseThatFilesWerePromised) {
  std::set<std::string> present;
  list_fields<sim::Game>("game", present);
  list_fields<sim::UnpackedState>("state", present);
  std::istringstream lines{
      test::read_file(test::source_dir() / "tests/protocol/journal/fields.txt")};
  for (std::string promised; lines >> promised;) {
    EXPECT_EQ(present.erase(promised), 1) << promised << " is in users' files";
  }
  for (const std::string& added : present) ADD_FAILURE() << "fields.txt lacks " << added;
}

std::string difference_after(const std::function<void(sim::WorldState&)>& change) {
  sim::WorldState other = busy_state();
  change(other);
  const std::optional<Difference> found = first_difference(busy_state(), other);
  if (!found) return "none";
  return (found->entity ? 'e' + std::to_string(found->entity.slot) + ' ' : "") + found->field +
         ' ' + found->one + ' ' + found->other;
}

TEST(Difference, NamesTheFirstEntityAndField) {
  EXPECT_EQ(difference_after([](auto&) {}), "none");
  EXPECT_EQ(difference_after([](auto& it) { it.entities[1].position.y.raw = it.ticks = 5; }),
            "e1 entities.position.y 0 5");
  EXPECT_EQ(difference_after([](auto& it) { it.entities[1].spec.boxes[1].left = -7; }),
            "e1 entities.spec.boxes[1].left -8 -7");
  EXPECT_EQ(difference_after([](auto& it) { it.entities.pop_back(); }),
            "e1 entities present absent");
  EXPECT_EQ(difference_after([](auto& it) { it.tables[0].data.set("no", {}); }),
            "e1 tables.data.no false nil");
  EXPECT_EQ(difference_after([](auto& it) {
              it.room_data.edit("inner", [](sim::Value& inner) { inner.table()->set(-6, "a"); });
            }),
            "room_data.inner[-6] nil \"a\"");
  EXPECT_EQ(difference_after([](auto& it) { it.characters = characters_doing({}); }),
            "e1 cast.actors.character.action roll idle");
  EXPECT_EQ(difference_after([](auto& it) { it.sectors[0].move.reset(); }),
            "sectors[0].move present absent");
}

TEST(Difference, ShowsEachNumberWithTheSignOfItsType) {
  EXPECT_EQ(difference_after([](auto& it) { it.random = {1}; }), "random 18446744073709551615 1");
  EXPECT_EQ(difference_after([](auto& it) { it.entities[1].born = std::uint64_t{1} << 63; }),
            "e1 entities.born 1 9223372036854775808");
  EXPECT_EQ(difference_after([](auto& it) { it.turns.thoughts[2] = UINT64_MAX; }),
            "turns.thoughts[2] 0 18446744073709551615");
  EXPECT_EQ(difference_after([](auto& it) { it.entities[0].position.x = {}; }),
            "e0 entities.position.x -9223372036854775808 0");
}

}  // namespace
}  // namespace sidestep::journal
