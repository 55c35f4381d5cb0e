#include "server/store/saves.hpp"

#include "script/shared_state.hpp"
#include "server/core/log.hpp"
#include "server/scripts/json.hpp"

namespace sidestep::server {
namespace {

Refusal save_in_use() { return {Cause::kSaveInUse, "another room still has the save; try again"}; }

// JSON shows whether a table is a list, but not whether it is marked as one. So `list_marks` has a
// digit for each table in turn, which is 1 where the two differ. Zeros at its end are left out.
void add_list_marks(const sim::Table& table, std::string& marks) {
  marks += table.is_list() == table.is_marked_as_list() ? '0' : '1';
  for (const auto& [key, item] : table) {
    if (item.table() != nullptr) add_list_marks(*item.table(), marks);
  }
}

std::string list_marks_of(const sim::Table& save) {
  std::string marks;
  add_list_marks(save, marks);
  return marks.erase(marks.find_last_not_of('0') + 1);
}

sim::Table with_list_marks(const sim::Table& parsed, std::string_view& marks) {
  if (marks.empty()) return parsed;
  sim::Table table;
  if (parsed.is_marked_as_list() != (marks.front() == '1')) table.mark_as_list();
  marks.remove_prefix(1);
  for (const auto& [key, item] : parsed) {
    table.set(sim::view_of(key),
              item.table() != nullptr ? with_list_marks(*item.table(), marks) : item);
  }
  return table;
}

}  // namespace

std::variant<sim::Table, std::string> parse_save(std::string_view json, std::int64_t most_bytes) {
  // No save within the limit is longer, even if each of its bytes is escaped.
  constexpr std::int64_t kLongestEscape = 6;
  std::string too_large = fmt::format("it is larger than limits.save_bytes ({})", most_bytes);
  if (std::ssize(json) > kLongestEscape * most_bytes) return too_large;
  const std::optional<sim::Value> value = from_exact_json(json);
  if (!value || value->depth() > script::kMaxSharedDepth + 1) {
    return fmt::format("it is not JSON, or is nested more than {} deep", script::kMaxSharedDepth);
  }
  if (value->table() == nullptr) return "it is neither an object nor an array";
  if (static_cast<std::int64_t>(value->table()->weight()) > most_bytes) return too_large;
  return *value->table();
}

std::variant<sim::Table, std::string> read_save(Database& database, std::string_view user_id,
                                                std::int64_t most_bytes) {
  const std::vector<Row> rows =
      database.query("SELECT save, list_marks FROM sidestep_saves WHERE user_id = $1", {user_id});
  if (rows.empty()) return sim::Table{};
  auto save = parse_save(rows[0][0], most_bytes);
  std::string_view marks = rows[0][1];
  if (auto* table = std::get_if<sim::Table>(&save)) *table = with_list_marks(*table, marks);
  return save;
}

StoreOutcome<sim::Table> claim_save(Database& database, const SaveClaim& claim,
                                    std::int64_t most_bytes) {
  if (is_claimed(database, claim.user_id)) return save_in_use();
  const bool inherits = !claim.former_user_id.empty() && !find_save(database, claim.user_id);
  if (inherits && is_claimed(database, claim.former_user_id)) return save_in_use();
  const std::string& owner = inherits ? claim.former_user_id : claim.user_id;
  const auto save = read_save(database, owner, most_bytes);
  if (const auto* fault = std::get_if<std::string>(&save)) {
    log_error("the save of {} cannot be read, and is left as it is: {}", owner, *fault);
    return Refusal{Cause::kSaveUnreadable, "your save cannot be read; the server's log says why"};
  }
  if (inherits) {
    database.run("UPDATE sidestep_saves SET user_id = $1 WHERE user_id = $2",
                 {claim.user_id, claim.former_user_id});
  }
  database.run("INSERT INTO sidestep_claims VALUES ($1, $2)", {claim.user_id, claim.room_uid});
  return std::get<sim::Table>(save);
}

void write_save(Database& database, std::string_view user_id, std::string_view room_uid,
                const sim::Table& save) {
  // With no claim the key is NULL, which is rejected. For INSERT ... SELECT, SQLite would first
  // copy each page that it changes.
  database.run(
      "INSERT INTO sidestep_saves (user_id, save, updated_ms, list_marks) VALUES"
      " ((SELECT user_id FROM sidestep_claims WHERE user_id = $1 AND room_uid = $2), $3, $4, $5)"
      " ON CONFLICT (user_id) DO UPDATE SET save = excluded.save, updated_ms = excluded.updated_ms,"
      " list_marks = excluded.list_marks",
      {user_id, room_uid, to_exact_json(save), unix_ms(), list_marks_of(save)});
}

void release_save(Database& database, std::string_view user_id, std::string_view room_uid) {
  database.run("DELETE FROM sidestep_claims WHERE user_id = $1 AND room_uid = $2",
               {user_id, room_uid});
}

void set_claims(Database& database, std::string_view room_uid,
                const std::vector<std::string>& user_ids) {
  database.run("DELETE FROM sidestep_claims WHERE room_uid = $1", {room_uid});
  for (const std::string& user_id : user_ids) {
    database.run("INSERT INTO sidestep_claims VALUES ($1, $2) ON CONFLICT DO NOTHING",
                 {user_id, room_uid});
  }
}

std::optional<std::string> find_save(Database& database, std::string_view user_id) {
  std::vector<Row> rows =
      database.query("SELECT save FROM sidestep_saves WHERE user_id = $1", {user_id});
  return rows.empty() ? std::nullopt : std::optional{std::move(rows[0][0])};
}

bool is_claimed(Database& database, std::string_view user_id) {
  return !database.query("SELECT 1 FROM sidestep_claims WHERE user_id = $1", {user_id}).empty();
}

void replace_save(Database& database, std::string_view user_id,
                  const std::optional<sim::Table>& save) {
  if (!save) return database.run("DELETE FROM sidestep_saves WHERE user_id = $1", {user_id});
  database.run(
      "INSERT INTO sidestep_saves (user_id, save, updated_ms, list_marks) VALUES ($1, $2, $3, $4)"
      " ON CONFLICT (user_id) DO UPDATE SET save = excluded.save, updated_ms = excluded.updated_ms,"
      " list_marks = excluded.list_marks",
      {user_id, to_exact_json(*save), unix_ms(), list_marks_of(*save)});
}

}  // namespace sidestep::server
