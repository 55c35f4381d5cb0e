#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <memory>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

namespace sidestep::server {

/// The database cannot be reached, is full or is busy. The connection is of no more use.
class StoreDown : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The database will never take a statement, as when it breaks a constraint.
class StoreRejection : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Blob {
  std::string_view bytes;
};

/// Text is UTF-8, and ends at any zero byte.
using SqlValue = std::variant<std::int64_t, std::string_view, Blob>;
using SqlValues = std::initializer_list<SqlValue>;
/// A number is in decimal, and NULL is empty.
using Row = std::vector<std::string>;

/// One connection, for one thread at a time. A statement is a literal that both SQLite and
/// PostgreSQL understand, with $1, $2 and so on for its values. Any call may throw StoreDown or
/// StoreRejection.
class Database {
 public:
  virtual ~Database() = default;

  /// Waits a few seconds to be the database's only server, for as long as it is connected.
  virtual void lock() = 0;

  virtual void begin() = 0;
  /// After StoreDown, the transaction may or may not have been committed.
  virtual void commit() = 0;
  virtual void roll_back() = 0;

  /// This and the next do not wait for the outcome, so it may be a later call that throws.
  virtual void run(const char* sql, SqlValues values = {}) = 0;
  /// Unless it changes exactly one row, it is rejected with the words `otherwise`, a literal.
  virtual void change_one(const char* sql, SqlValues values, const char* otherwise) = 0;
  virtual std::vector<Row> query(const char* sql, SqlValues values = {}) = 0;

  /// The first column of the first row.
  std::int64_t query_number(const char* sql, SqlValues values = {}) {
    return std::stoll(query(sql, values).at(0).at(0));
  }
};

using Connector = std::function<std::unique_ptr<Database>()>;

/// Makes the file if need be, for its owner alone. Both throw StoreDown.
std::unique_ptr<Database> open_sqlite(const std::filesystem::path& file);
/// No message shows the URL, which may hold a password.
std::unique_ptr<Database> open_postgres(const std::string& url);

}  // namespace sidestep::server
