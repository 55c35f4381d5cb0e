#include <gtest/gtest.h>

#include <set>

#include "sim/core/random.hpp"
#include "sim/core/value.hpp"
#include "tests/sim/game_count.hpp"

namespace sidestep::sim {
namespace {

TEST(TableDifference, PassesOverWhatWideTablesShareAndMissesNothing) {
  constexpr int kKeys = 3000;
  for (int seed = 1; seed <= game_count(3); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Random random{static_cast<std::uint64_t>(seed)};
    Table table;
    for (int key = 1; key <= kKeys; ++key) table.set(key, 0);
    for (int round = 0; round < 30; ++round) {
      const Table before = table;
      // Runs of keys come and go, so that nodes split and join.
      const int first = random.between(1, kKeys);
      const int last = std::min(first + (round % 3 == 0 ? random.between(0, kKeys) : 0), kKeys);
      const Value value = round % 2 == 0 ? Value{} : Value{round};
      std::set<Key> expected;
      for (std::int64_t key = first; key <= last; ++key) {
        if (table.get(key) != value) expected.emplace(key);
        table.set(key, value);
      }
      std::set<Key> found;
      before.for_each_difference(table, [&](const Key& key, auto&, auto&) { found.insert(key); });
      ASSERT_EQ(found, expected);
      EXPECT_EQ(before == table, expected.empty());
    }
  }
}

}  // namespace
}  // namespace sidestep::sim
