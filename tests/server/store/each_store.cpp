#include "tests/server/store/each_store.hpp"

#include <fmt/format.h>

#include <cstdio>

#include "tests/support/paths.hpp"
#include "tests/support/process.hpp"

namespace sidestep::server {
namespace {

/// It stops when its input ends, and so even if this program crashes.
class PostgresServer {
 public:
  PostgresServer() {
    const std::string command =
        fmt::format("exec python3 -B '{}/tests/e2e/operations/postgres.py' > '{}'",
                    test::source_dir().string(), answers_.string());
    input_ = popen(command.c_str(), "we");  // NOLINT(cert-env33-c)
  }
  ~PostgresServer() { pclose(input_); }
  PostgresServer(const PostgresServer&) = delete;
  PostgresServer& operator=(const PostgresServer&) = delete;

  std::string new_database() {
    const std::size_t known = test::read_file(answers_).size();
    fmt::print(input_, "new\n");
    std::string answer;
    const bool answered = std::fflush(input_) == 0 && test::eventually([&] {
                            answer = test::read_file(answers_).substr(known);
                            return answer.ends_with('\n');
                          });
    if (!answered) throw std::runtime_error{"PostgreSQL did not start"};
    answer.pop_back();
    return answer;
  }

 private:
  test::TempDir folder_;
  std::filesystem::path answers_ = folder_.write("answers", "");
  std::FILE* input_;
};

Connector new_database(StoreKind kind, const std::filesystem::path& folder) {
  if (kind == StoreKind::kSqlite) return [folder] { return open_sqlite(folder / "sidestep.db"); };
  static PostgresServer server;
  return [url = server.new_database()] { return open_postgres(url); };
}

}  // namespace

EachStore::EachStore() : database{new_database(GetParam(), folder.path())} {}

std::vector<std::string> EachStore::select(const char* sql) {
  std::vector<std::string> lines;
  for (const Row& row : database.direct().query(sql)) {
    lines.push_back(fmt::to_string(fmt::join(row, " ")));
  }
  return lines;
}

}  // namespace sidestep::server
