#pragma once

#include <gmock/gmock.h>

#include "tests/server/store/faulty_store.hpp"
#include "tests/support/temp_dir.hpp"

namespace sidestep::server {

enum class StoreKind { kSqlite, kPostgres };

/// Each test runs on a new database of each kind: a file, and a real PostgreSQL that the program
/// starts when a test first needs it.
class EachStore : public testing::TestWithParam<StoreKind> {
 protected:
  EachStore();

  /// What a query gives, with a space between columns, from outside the server.
  std::vector<std::string> select(const char* sql);

  test::TempDir folder;
  FaultyStore database;
};

#define INSTANTIATE_FOR_EACH_STORE(suite)                                      \
  INSTANTIATE_TEST_SUITE_P(                                                    \
      Store, suite, testing::Values(StoreKind::kSqlite, StoreKind::kPostgres), \
      [](const auto& row) { return row.param == StoreKind::kSqlite ? "SQLite" : "PostgreSQL"; })

}  // namespace sidestep::server
