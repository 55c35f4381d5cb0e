#include <libpq-fe.h>

#include <algorithm>
#include <array>
#include <exception>
#include <map>
#include <utility>

#include "server/store/database.hpp"

namespace sidestep::server {
namespace {

constexpr Oid kByteaType = 17;

// The keepalives let the database notice a server whose machine has died, and free its lock.
constexpr const char* kSessionSettings =
    "SELECT set_config('lock_timeout', '4s', false), set_config('tcp_keepalives_idle', '5', false),"
    " set_config('tcp_keepalives_interval', '2', false),"
    " set_config('tcp_keepalives_count', '3', false),"
    " set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'),"
    " false)";

struct PostgresCloser {
  void operator()(PGconn* connection) const { PQfinish(connection); }
  void operator()(PGresult* result) const { PQclear(result); }
  void operator()(unsigned char* bytes) const { PQfreemem(bytes); }
};
using PostgresResult = std::unique_ptr<PGresult, PostgresCloser>;

std::string first_line(std::string_view message) {
  return std::string{message.substr(0, message.find('\n'))};
}

std::string field_of(const PGresult* result, int row, int column) {
  const char* text = PQgetvalue(result, row, column);
  if (PQftype(result, column) != kByteaType) return text;
  std::size_t size = 0;
  const std::unique_ptr<unsigned char, PostgresCloser> bytes{
      PQunescapeBytea(reinterpret_cast<const unsigned char*>(text), &size)};
  return {bytes.get(), bytes.get() + size};
}

std::exception_ptr error_in(const PGresult* result) {
  const char* state = PQresultErrorField(result, PG_DIAG_SQLSTATE);
  const std::string_view kind = std::string_view{state != nullptr ? state : ""}.substr(0, 2);
  const std::string why = "PostgreSQL: " + first_line(PQresultErrorMessage(result));
  // Bad data, a broken constraint, a limit on size, and what a user's own trigger raises.
  if (kind == "22" || kind == "23" || kind == "54" || kind == "P0") {
    return std::make_exception_ptr(StoreRejection{why});
  }
  return std::make_exception_ptr(StoreDown{why});
}

/// It sends statements in a pipeline, so a thousand saves cost one round trip.
class Postgres final : public Database {
 public:
  explicit Postgres(const std::string& url) {
    // libpq's own complaint would quote the URL.
    PQconninfoOption* parsed = PQconninfoParse(url.c_str(), nullptr);
    if (parsed == nullptr) {
      throw StoreDown{
          "it is not of the form postgresql://USER:PASSWORD@HOST:PORT/DATABASE; in a password, "
          "write such marks as % and @ as %25 and %40"};
    }
    PQconninfoFree(parsed);
    // What the URL says overrides those that come before it.
    const std::array names{"fallback_application_name", "connect_timeout",
                           "keepalives_idle",           "keepalives_interval",
                           "tcp_user_timeout",          "dbname",
                           "client_encoding",           static_cast<const char*>(nullptr)};
    const std::array values{"sidestep", "4", "5", "2", "15000", url.c_str(), "UTF8", ""};
    connection_.reset(PQconnectdbParams(names.data(), values.data(), 1));
    check(PQstatus(connection()) == CONNECTION_OK ? 1 : 0);
    PQsetNoticeProcessor(connection(), [](void*, const char*) {}, nullptr);
    const std::string encoding = PQparameterStatus(connection(), "server_encoding");
    if (encoding != "UTF8" && encoding != "SQL_ASCII") {
      throw StoreDown{"the database's encoding is " + encoding + ", and must be UTF8"};
    }
    check(PQenterPipelineMode(connection()));
    query(kSessionSettings, {});
  }

  void lock() override {
    try {
      query("SELECT pg_advisory_lock(hashtext('sidestep ' || current_schema()))", {});
    } catch (const StoreDown&) {
      if (PQstatus(connection()) != CONNECTION_OK) throw;
      throw StoreDown{"another server is using this database"};
    }
  }

  void begin() override { run("BEGIN", {}); }

  void commit() override {
    read_results();  // To PostgreSQL, a statement that changes no row has not failed.
    query("COMMIT", {});
  }

  // A transaction that has failed takes no statement but this, not even one to prepare.
  void roll_back() override {
    try {
      read_results();
    } catch (const StoreRejection&) {  // NOLINT(bugprone-empty-catch): it is being undone.
    }
    check(PQsendQueryParams(connection(), "ROLLBACK", 0, nullptr, nullptr, nullptr, nullptr, 0));
    awaited_.emplace_back();
    read_results();
  }

  void run(const char* sql, SqlValues values) override { change_one(sql, values, nullptr); }

  void change_one(const char* sql, SqlValues values, const char* otherwise) override {
    const char* name = prepared(sql);
    std::vector<std::string> texts;
    texts.reserve(values.size());
    std::vector<const char*> starts;
    std::vector<int> sizes;
    std::vector<int> is_binary;
    for (const SqlValue& value : values) {
      const auto* blob = std::get_if<Blob>(&value);
      if (const auto* number = std::get_if<std::int64_t>(&value)) {
        texts.push_back(std::to_string(*number));
      } else if (blob == nullptr) {
        texts.emplace_back(std::get<std::string_view>(value));
      }
      const std::string_view bytes = blob != nullptr ? blob->bytes : texts.back();
      starts.push_back(bytes.data());
      sizes.push_back(static_cast<int>(bytes.size()));
      is_binary.push_back(blob != nullptr ? 1 : 0);
    }
    check(PQsendQueryPrepared(connection(), name, static_cast<int>(values.size()), starts.data(),
                              sizes.data(), is_binary.data(), 0));
    awaited_.push_back({.unless_one_row = otherwise});
  }

  std::vector<Row> query(const char* sql, SqlValues values) override {
    run(sql, values);
    const PostgresResult result = read_results();
    std::vector<Row> rows(PQntuples(result.get()));
    for (int row = 0; row < std::ssize(rows); ++row) {
      for (int column = 0; column < PQnfields(result.get()); ++column) {
        rows[row].push_back(field_of(result.get(), row, column));
      }
    }
    return rows;
  }

 private:
  /// What has been sent, and has yet to be answered.
  struct Awaited {
    const char* prepares = nullptr;
    const char* unless_one_row = nullptr;
  };

  [[nodiscard]] PGconn* connection() const { return connection_.get(); }

  void check(int succeeded) const {
    if (succeeded == 0) throw StoreDown{"PostgreSQL: " + first_line(PQerrorMessage(connection()))};
  }

  const char* prepared(const char* sql) {
    std::string& name = names_[sql];
    if (name.empty()) {
      name = "sidestep" + std::to_string(++names_given_);
      check(PQsendPrepare(connection(), name.c_str(), sql, 0, nullptr));
      awaited_.push_back({.prepares = sql});
    }
    return name.c_str();
  }

  PostgresResult next_result() {
    PostgresResult result{PQgetResult(connection())};
    check(result ? 1 : 0);
    return result;
  }

  /// Gives the last of them, or throws for the first that failed.
  PostgresResult read_results() {
    check(PQpipelineSync(connection()));
    PostgresResult result;
    std::exception_ptr failure;
    for (const Awaited& awaited : std::exchange(awaited_, {})) {
      result = next_result();
      const ExecStatusType status = PQresultStatus(result.get());
      if (status != PGRES_COMMAND_OK && status != PGRES_TUPLES_OK) {
        names_.erase(awaited.prepares);
        if (!failure) failure = error_in(result.get());
      } else if (!failure && awaited.unless_one_row != nullptr &&
                 std::string_view{PQcmdTuples(result.get())} != "1") {
        failure = std::make_exception_ptr(StoreRejection{awaited.unless_one_row});
      }
      PQclear(PQgetResult(connection()));  // A null ends each statement's results.
      if (failure && PQstatus(connection()) != CONNECTION_OK) std::rethrow_exception(failure);
    }
    check(PQresultStatus(next_result().get()) == PGRES_PIPELINE_SYNC ? 1 : 0);
    if (failure) std::rethrow_exception(failure);
    return result;
  }

  std::unique_ptr<PGconn, PostgresCloser> connection_;
  std::map<const char*, std::string> names_;  ///< Of the statements that have been prepared.
  std::uint64_t names_given_ = 0;
  std::vector<Awaited> awaited_;
};

}  // namespace

std::unique_ptr<Database> open_postgres(const std::string& url) {
  return std::make_unique<Postgres>(url);
}

}  // namespace sidestep::server
