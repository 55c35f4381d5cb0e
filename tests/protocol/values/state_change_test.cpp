#include "protocol/values/state_change.hpp"

#include <gmock/gmock.h>

#include "protocol/proto/game.pb.h"
#include "tests/support/sample_tables.hpp"

namespace sidestep::protocol {
namespace {

using test::inventory_of;
using test::table_with;

std::string change_between(const sim::Value& before, const sim::Value& after,
                           EditStyle style = EditStyle::kShortest) {
  std::string bytes;
  write_change({}, before, after, style, bytes);
  return bytes;
}

std::optional<sim::Value> after_change(const sim::Table& table, const std::string& bytes) {
  const std::optional<StateChange> change = read_change(bytes);
  return change ? apply_edits(change->edits, table) : std::nullopt;
}

sim::Table tower_of(int depth, const sim::Value& top) {
  return table_with({{"in", depth == 1 ? top : tower_of(depth - 1, top)}});
}

TEST(StateChanges, AreTheBytesThatProtobufWrites) {
  sim::Table before = table_with({{"gold", 1}, {"inventory", inventory_of(200)}});
  sim::Table items = inventory_of(200);
  items.set(137, table_with({{"name", "item 137"}, {"count", 2}}));
  v1::StateChange expected;
  expected.set_tick(9);
  expected.set_scope(v1::StateChange::SCOPE_TEAM);
  expected.set_team("");
  expected.add_edits()->add_path(-1);
  v1::StateChange::Edit& count = *expected.add_edits();
  for (const int step : {-1, 137, -1}) count.add_path(step);
  count.mutable_value()->set_integer(2);
  v1::StateChange::Edit& added = *expected.add_edits();
  added.add_path(0);
  added.add_keys()->set_text("new");
  added.mutable_value()->set_boolean(false);

  std::string bytes;
  EXPECT_TRUE(write_change({9, Scope::SCOPE_TEAM, 0, ""}, before,
                           table_with({{"inventory", items}, {"new", false}}), EditStyle::kShortest,
                           bytes));
  EXPECT_EQ(bytes, expected.SerializeAsString());
}

TEST(StateChanges, BringAnyTableToAnyOtherAndAreNeverLongerThanIt) {
  for (unsigned seed = 1; seed <= 20; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    std::mt19937 random{seed};
    sim::Table table;
    sim::Table copy;
    for (int round = 0; round < 150; ++round) {
      const sim::Table before = table;
      for (auto edits = random() % 6; edits > 0; --edits) test::edit_at_random(table, random);
      const std::string shortest = change_between(before, table);
      ASSERT_LE(shortest.size(), change_between({}, table).size());
      const std::string spelled = change_between(before, table, EditStyle::kSpelledOut);
      ASSERT_EQ(test::as_sent(*after_change(copy, spelled).value().table()), test::as_sent(table));
      copy = *after_change(copy, shortest).value().table();
      ASSERT_EQ(test::as_sent(copy), test::as_sent(table));
    }
  }
}

TEST(StateChanges, AreNothingIfClientsWouldSeeNoDifference) {
  sim::Table marked = inventory_of(3);
  marked.mark_as_list();
  std::string bytes;
  EXPECT_FALSE(write_change({.tick = 5}, inventory_of(3), marked, EditStyle::kShortest, bytes));
  EXPECT_EQ(bytes, "");
}

TEST(StateChanges, SendAShiftedListWholeAndAHoleOrANewItemAlone) {
  const sim::Table full = inventory_of(200);
  sim::Table shifted;
  for (int at = 2; at <= 200; ++at) shifted.set(at - 1, full.get(at));
  EXPECT_LE(change_between(full, shifted).size(), change_between({}, shifted).size());
  sim::Table holed = full;
  holed.set(50, {});
  EXPECT_EQ(change_between(full, holed).size(), 5);
  EXPECT_LT(change_between(full, inventory_of(201)).size(), 50);
}

TEST(StateChanges, SpellOutTheNamesOfALargeTable) {
  sim::Table before;
  for (int at = 0; at < 500; ++at) before.set("n" + std::to_string(at), at);
  sim::Table after = before;
  after.set("n499", 1);
  EXPECT_THAT(change_between(before, after), testing::HasSubstr("n499"));
  EXPECT_EQ(after_change(before, change_between(before, after)), sim::Value{after});
}

TEST(StateChanges, DoNotRepeatALongKeyForAllThatIsUnderIt) {
  const std::string key(100'000, 'k');
  const sim::Table before = table_with({{key, inventory_of(1)}});
  const sim::Table after = table_with({{key, inventory_of(2000)}});
  const std::string bytes = change_between(before, after, EditStyle::kSpelledOut);
  EXPECT_LT(bytes.size(), 2 * key.size());
  EXPECT_EQ(after_change(before, bytes), sim::Value{after});
}

TEST(StateChanges, LeaveOutWhatCannotBeSentAndCountNoneOfIt) {
  const std::string padding(200, 'p');
  const auto with = [&](int number) {
    return table_with({{"a\xFF", number},
                       {"b", number},
                       {"c", padding},
                       {"d", tower_of(kMaxStateDepth - 1, table_with({{"deep", number}}))}});
  };
  const sim::Value first = after_change({}, change_between({}, with(1))).value();
  EXPECT_EQ(first.depth(), kMaxStateDepth);
  EXPECT_EQ(after_change(*first.table(), change_between(with(1), with(2))),
            after_change({}, change_between({}, with(2))));
}

TEST(StateChanges, ThatDoNotFitTheTableAreRefused) {
  const auto fits = [](const std::vector<std::int64_t>& path, const std::vector<sim::Value>& keys,
                       const sim::Value& value) {
    v1::StateChange change;
    v1::StateChange::Edit& edit = *change.add_edits();
    edit.mutable_path()->Add(path.begin(), path.end());
    for (const sim::Value& key : keys) write_value(key, *edit.add_keys());
    write_value(value, *edit.mutable_value());
    return after_change(table_with({{"a", 1}, {"b", tower_of(3, 1)}}), change.SerializeAsString())
        .has_value();
  };
  EXPECT_TRUE(fits({-2, 0}, {"x"}, tower_of(15, 1)));
  EXPECT_FALSE(fits({-2, 0}, {"x"}, tower_of(16, 1)));
  EXPECT_FALSE(fits({}, {}, 1));
  EXPECT_FALSE(fits({-3}, {}, 1));
  EXPECT_FALSE(fits({INT64_MIN}, {}, 1));
  EXPECT_FALSE(fits({-1, 1}, {}, 1));
  EXPECT_FALSE(fits({5, 1}, {}, 1));
  EXPECT_FALSE(fits({0}, {}, 1));
  EXPECT_FALSE(fits({1}, {"spare"}, 1));
  EXPECT_FALSE(fits({0}, {true}, 1));
  EXPECT_FALSE(fits({0}, {"\xFF"}, 1));
  EXPECT_FALSE(fits(std::vector<std::int64_t>(100'000, -1), {}, 1));
  EXPECT_EQ(after_change({}, "\x2A\x02\x0A\x05"), std::nullopt);
}

}  // namespace
}  // namespace sidestep::protocol
