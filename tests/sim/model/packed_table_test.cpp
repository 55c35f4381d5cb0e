#include "sim/core/packed_table.hpp"

#include <gtest/gtest.h>

namespace sidestep::sim {
namespace {

using namespace std::string_literals;

Table table_of_every_type() {
  Table list;
  list.mark_as_list();
  Table table;
  table.set(std::int64_t{-1}, false);
  table.set("a", 100);
  table.set("b", Real::from(2));
  table.set("c", "~\xFF");
  table.set("d", list);
  return table;
}

// Checkpoints hold these bytes.
TEST(PackedTable, KeepsItsFormat) {
  const std::string bytes =
      "\4"
      "\2\1\0"
      "\10a\2\x48\3"
      "\10b\3\x40\1"
      "\10c\11\x7E\x7E\x7F\x7F"
      "\10d\5\6"
      "\6"s;
  EXPECT_EQ(pack_table(table_of_every_type()), bytes);
  EXPECT_EQ(unpack_table(bytes), table_of_every_type());
  EXPECT_EQ(packed_size(table_of_every_type()), bytes.size());
  EXPECT_EQ(pack_table({}), "");
}

TEST(PackedTable, RefusesWhatIsCutShortOrNestsTooDeep) {
  const std::string whole = pack_table(table_of_every_type());
  for (std::size_t size = 1; size < whole.size(); ++size) {
    EXPECT_EQ(unpack_table(whole.substr(0, size)), std::nullopt) << size;
  }
  EXPECT_EQ(unpack_table(whole + '\0'), std::nullopt);
  EXPECT_EQ(unpack_table(std::string(100'000, '\4')), std::nullopt);
}

}  // namespace
}  // namespace sidestep::sim
