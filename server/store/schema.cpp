#include "server/store/schema.hpp"

#include <fmt/core.h>

#include "server/core/secret.hpp"

// docs/store.md describes each table. SQLite takes any name for a type, so one schema does for
// both.

namespace sidestep::server {
namespace {

constexpr const char* kSchemaVersion1[] = {
    R"(CREATE TABLE sidestep_saves (
         user_id TEXT NOT NULL PRIMARY KEY,
         save JSON NOT NULL,
         updated_ms BIGINT NOT NULL DEFAULT 0,
         list_marks TEXT NOT NULL DEFAULT ''))",
    R"(CREATE TABLE sidestep_claims (
         user_id TEXT PRIMARY KEY,
         room_uid TEXT NOT NULL))",
    "CREATE INDEX sidestep_claims_by_room ON sidestep_claims (room_uid)",
    R"(CREATE TABLE sidestep_assets (
         digest TEXT PRIMARY KEY,
         record BYTEA NOT NULL))",
    R"(CREATE TABLE sidestep_rooms (
         room_uid TEXT PRIMARY KEY,
         world TEXT NOT NULL,
         name TEXT NOT NULL,
         is_private INTEGER NOT NULL,
         asleep INTEGER NOT NULL,
         updated_ms BIGINT NOT NULL,
         world_digest TEXT NOT NULL REFERENCES sidestep_assets,
         script_digest TEXT NOT NULL REFERENCES sidestep_assets,
         checkpoint BYTEA NOT NULL))",
    "CREATE INDEX sidestep_rooms_by_name ON sidestep_rooms (asleep, name)",
    R"(CREATE TABLE sidestep_steps (
         room_uid TEXT NOT NULL,
         number BIGINT NOT NULL,
         record BYTEA NOT NULL,
         PRIMARY KEY (room_uid, number)))",
    R"(CREATE TABLE sidestep_arrivals (
         resume_digest TEXT PRIMARY KEY,
         arrival BYTEA NOT NULL))",
    R"(CREATE TABLE sidestep_events (
         id TEXT PRIMARY KEY,
         body TEXT NOT NULL,
         emitted_ms BIGINT NOT NULL,
         due_ms BIGINT NOT NULL DEFAULT 0,
         attempts INTEGER NOT NULL DEFAULT 0,
         failed INTEGER NOT NULL DEFAULT 0,
         last_error TEXT NOT NULL DEFAULT ''))",
    "CREATE INDEX sidestep_events_by_due ON sidestep_events (failed, due_ms, emitted_ms)",
};

constexpr Migration kMigrations[] = {kSchemaVersion1};

}  // namespace

std::span<const Migration> migrations() { return kMigrations; }

void migrate(Database& database, std::span<const Migration> steps) {
  database.run(R"(CREATE TABLE IF NOT EXISTS sidestep_store (
                    schema_version INTEGER NOT NULL,
                    id TEXT NOT NULL,
                    epoch BIGINT NOT NULL,
                    transactions BIGINT NOT NULL))");
  if (database.query("SELECT schema_version FROM sidestep_store").empty()) {
    database.run("INSERT INTO sidestep_store VALUES (0, $1, 0, 0)", {make_secret()});
  }
  const std::int64_t version = database.query_number("SELECT schema_version FROM sidestep_store");
  if (version < 0 || version > std::ssize(steps)) {
    throw StoreRejection{
        fmt::format("it has schema version {}, and this release knows only up to {}; run the newer "
                    "release that wrote it",
                    version, steps.size())};
  }
  for (const Migration& migration : steps.subspan(version)) {
    for (const char* statement : migration) database.run(statement);
  }
  database.run("UPDATE sidestep_store SET schema_version = $1", {std::ssize(steps)});
}

}  // namespace sidestep::server
