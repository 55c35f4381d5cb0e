#include "server/store/rooms.hpp"

#include "server/core/time.hpp"
#include "server/store/saves.hpp"

namespace sidestep::server {
namespace {

std::vector<std::string> first_column_of(std::vector<Row> rows) {
  std::vector<std::string> column;
  column.reserve(rows.size());
  for (Row& row : rows) column.push_back(std::move(row[0]));
  return column;
}

std::vector<StoredRoom> rooms_in(std::vector<Row> rows) {
  std::vector<StoredRoom> rooms;
  rooms.reserve(rows.size());
  for (Row& row : rows) {
    rooms.push_back({row[0], row[1], row[2], row[3] == "1", row[4], row[5], std::move(row[6])});
  }
  return rooms;
}

void delete_steps(Database& database, std::string_view uid) {
  database.run("DELETE FROM sidestep_steps WHERE room_uid = $1", {uid});
}

}  // namespace

bool add_asset(Database& database, const Asset& asset) {
  if (!database.query("SELECT 1 FROM sidestep_assets WHERE digest = $1", {asset.digest}).empty()) {
    return false;
  }
  database.run("INSERT INTO sidestep_assets VALUES ($1, $2)", {asset.digest, Blob{asset.record}});
  return true;
}

std::string read_asset(Database& database, std::string_view digest) {
  std::vector<Row> rows =
      database.query("SELECT record FROM sidestep_assets WHERE digest = $1", {digest});
  return rows.empty() ? "" : std::move(rows[0][0]);
}

void delete_unused_assets(Database& database) {
  database.run(
      "DELETE FROM sidestep_assets WHERE digest NOT IN"
      " (SELECT world_digest FROM sidestep_rooms UNION SELECT script_digest FROM sidestep_rooms)");
}

void put_room(Database& database, const StoredRoom& room) {
  database.run(
      "INSERT INTO sidestep_rooms VALUES ($1, $2, $3, $4, 0, $5, $6, $7, $8)"
      " ON CONFLICT (room_uid) DO UPDATE SET asleep = 0, updated_ms = excluded.updated_ms,"
      " world_digest = excluded.world_digest, script_digest = excluded.script_digest,"
      " checkpoint = excluded.checkpoint",
      {room.uid, room.world, room.name, std::int64_t{room.is_private ? 1 : 0}, unix_ms(),
       room.world_digest, room.script_digest, Blob{room.checkpoint}});
  delete_steps(database, room.uid);
}

void add_steps(Database& database, std::string_view uid, std::int64_t number,
               std::string_view record) {
  database.run("INSERT INTO sidestep_steps VALUES ($1, $2, $3)", {uid, number, Blob{record}});
}

std::vector<std::string> read_steps(Database& database, std::string_view uid) {
  return first_column_of(database.query(
      "SELECT record FROM sidestep_steps WHERE room_uid = $1 ORDER BY number", {uid}));
}

void end_room(Database& database, std::string_view uid, bool sleeps) {
  database.run(sleeps ? "UPDATE sidestep_rooms SET asleep = 1 WHERE room_uid = $1"
                      : "DELETE FROM sidestep_rooms WHERE room_uid = $1",
               {uid});
  delete_steps(database, uid);
  set_claims(database, uid, {});
}

std::vector<StoredRoom> take_up_open_rooms(Database& database) {
  database.run(
      "DELETE FROM sidestep_claims"
      " WHERE room_uid NOT IN (SELECT room_uid FROM sidestep_rooms WHERE asleep = 0)");
  return rooms_in(database.query(
      "SELECT room_uid, world, name, is_private, world_digest, script_digest, checkpoint"
      " FROM sidestep_rooms WHERE asleep = 0 ORDER BY world, length(name), name"));
}

std::vector<StoredRoom> find_sleeping_rooms(Database& database, std::string_view name,
                                            std::string_view code) {
  return rooms_in(database.query(
      "SELECT room_uid, world, name, is_private, world_digest, script_digest, checkpoint"
      " FROM sidestep_rooms WHERE asleep = 1 AND name IN ($1, $2)"
      " AND (name = $1 OR is_private = 1) ORDER BY updated_ms DESC",
      {name, code}));
}

std::int64_t count_sleeping_rooms(Database& database) {
  return database.query_number("SELECT COUNT(*) FROM sidestep_rooms WHERE asleep = 1");
}

void add_arrival(Database& database, std::string_view resume_digest, std::string_view record) {
  database.run("INSERT INTO sidestep_arrivals VALUES ($1, $2)", {resume_digest, Blob{record}});
}

void take_arrival(Database& database, std::string_view resume_digest) {
  database.change_one("DELETE FROM sidestep_arrivals WHERE resume_digest = $1", {resume_digest},
                      "a room has taken in a transfer that is not on its way");
}

std::vector<std::string> read_arrivals(Database& database) {
  return first_column_of(database.query("SELECT arrival FROM sidestep_arrivals"));
}

}  // namespace sidestep::server
