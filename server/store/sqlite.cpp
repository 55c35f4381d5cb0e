#include <fcntl.h>
#include <sqlite3.h>
#include <unistd.h>

#include <algorithm>
#include <map>

#include "server/store/database.hpp"

namespace sidestep::server {
namespace {

// For somebody else who is writing to the file.
constexpr int kSqliteBusyMilliseconds = 1000;

struct SqliteCloser {
  void operator()(sqlite3* connection) const { sqlite3_close(connection); }
  void operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }
};

class Sqlite final : public Database {
 public:
  explicit Sqlite(const std::filesystem::path& file) : file_{file.string()} {
    sqlite3* opened = nullptr;
    const int status = sqlite3_open_v2(file.c_str(), &opened, SQLITE_OPEN_READWRITE, nullptr);
    connection_.reset(opened);
    check(status);
    sqlite3_busy_timeout(opened, kSqliteBusyMilliseconds);
    // With a write-ahead log, one who reads a leaderboard holds up no commit.
    // A container may have no folder for temporary files.
    check(sqlite3_exec(
        opened,
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;"
        " PRAGMA temp_store = MEMORY",
        nullptr, nullptr, nullptr));
  }

  // The data folder has a lock of its own.
  void lock() override {}

  void begin() override { query("BEGIN IMMEDIATE", {}); }
  void commit() override { query("COMMIT", {}); }
  void roll_back() override {
    if (sqlite3_get_autocommit(connection_.get()) == 0) query("ROLLBACK", {});
  }

  void run(const char* sql, SqlValues values) override { query(sql, values); }

  void change_one(const char* sql, SqlValues values, const char* otherwise) override {
    query(sql, values);
    if (sqlite3_changes(connection_.get()) != 1) throw StoreRejection{otherwise};
  }

  std::vector<Row> query(const char* sql, SqlValues values) override {
    sqlite3_stmt* statement = prepared(sql);
    int place = 0;
    for (const SqlValue& value : values) check(bind(statement, ++place, value));
    std::vector<Row> rows;
    while (sqlite3_step(statement) == SQLITE_ROW) {
      Row& row = rows.emplace_back();
      for (int column = 0; column < sqlite3_column_count(statement); ++column) {
        const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement, column));
        row.emplace_back(bytes, bytes + sqlite3_column_bytes(statement, column));
      }
    }
    check(sqlite3_reset(statement));
    return rows;
  }

 private:
  static int bind(sqlite3_stmt* statement, int place, const SqlValue& value) {
    if (const auto* blob = std::get_if<Blob>(&value)) {
      return sqlite3_bind_blob64(statement, place, blob->bytes.data(), blob->bytes.size(), nullptr);
    }
    if (const auto* whole = std::get_if<std::string_view>(&value)) {
      const std::string_view text = whole->empty() ? "" : whole->substr(0, whole->find('\0'));
      return sqlite3_bind_text64(statement, place, text.data(), text.size(), nullptr, SQLITE_UTF8);
    }
    return sqlite3_bind_int64(statement, place, std::get<std::int64_t>(value));
  }

  sqlite3_stmt* prepared(const char* sql) {
    std::unique_ptr<sqlite3_stmt, SqliteCloser>& statement = statements_[sql];
    if (statement) return statement.get();
    // To SQLite, $2 is a name, which is numbered by where it first stands.
    std::string text = sql;
    std::ranges::replace(text, '$', '?');
    sqlite3_stmt* made = nullptr;
    check(sqlite3_prepare_v2(connection_.get(), text.c_str(), -1, &made, nullptr));
    statement.reset(made);
    return made;
  }

  void check(int status) const {
    if (status == SQLITE_OK) return;
    const std::string why = sqlite3_errmsg(connection_.get());
    if (status == SQLITE_CONSTRAINT || status == SQLITE_TOOBIG) throw StoreRejection{why};
    throw StoreDown{file_ + ": " + why};
  }

  std::string file_;
  std::unique_ptr<sqlite3, SqliteCloser> connection_;
  std::map<const char*, std::unique_ptr<sqlite3_stmt, SqliteCloser>> statements_;
};

}  // namespace

std::unique_ptr<Database> open_sqlite(const std::filesystem::path& file) {
  // SQLite would let everybody read it. Its other files take this one's permissions.
  const int descriptor = open(file.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (descriptor >= 0) close(descriptor);
  return std::make_unique<Sqlite>(file);
}

}  // namespace sidestep::server
