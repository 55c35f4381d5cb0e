#include "server/store/events.hpp"

#include <utility>

namespace sidestep::server {
namespace {

std::vector<Delivery> deliveries_in(std::vector<Row> rows) {
  std::vector<Delivery> deliveries;
  deliveries.reserve(rows.size());
  for (Row& row : rows) {
    deliveries.push_back({.id = std::move(row[0]),
                          .body = std::move(row[1]),
                          .emitted_ms = std::stoll(row[2]),
                          .due_ms = std::stoll(row[3]),
                          .attempts = std::stoi(row[4]),
                          .last_error = std::move(row[5])});
  }
  return deliveries;
}

std::int64_t count_failed_events(Database& database) {
  return database.query_number("SELECT COUNT(*) FROM sidestep_events WHERE failed = 1");
}

}  // namespace

void add_event(Database& database, const Event& event) {
  database.run("INSERT INTO sidestep_events (id, body, emitted_ms) VALUES ($1, $2, $3)",
               {id_of(event), body_of(event), event.emitted_ms});
}

std::vector<Delivery> next_events(Database& database, std::int64_t most) {
  return deliveries_in(
      database.query("SELECT id, body, emitted_ms, due_ms, attempts, last_error"
                     " FROM sidestep_events WHERE failed = 0 ORDER BY due_ms, emitted_ms LIMIT $1",
                     {most}));
}

void record_attempt(Database& database, const Delivery& delivery, Verdict verdict) {
  if (verdict == Verdict::kDelivered) {
    database.run("DELETE FROM sidestep_events WHERE id = $1", {delivery.id});
    return;
  }
  database.run(
      "UPDATE sidestep_events SET due_ms = $2, attempts = $3, last_error = $4, failed = $5"
      " WHERE id = $1",
      {delivery.id, delivery.due_ms, std::int64_t{delivery.attempts}, delivery.last_error,
       std::int64_t{verdict == Verdict::kFailed ? 1 : 0}});
}

void make_events_due(Database& database, std::int64_t now_ms) {
  database.run("UPDATE sidestep_events SET due_ms = $1 WHERE failed = 0 AND due_ms > $1", {now_ms});
}

EventCounts count_events(Database& database) {
  const Row waiting = database
                          .query(
                              "SELECT COUNT(*), COALESCE(MIN(emitted_ms), 0) FROM sidestep_events"
                              " WHERE failed = 0")
                          .at(0);
  return {.waiting = std::stoll(waiting[0]),
          .failed = count_failed_events(database),
          .oldest_waiting_ms = std::stoll(waiting[1])};
}

std::vector<Delivery> failed_events(Database& database, std::string_view after, std::int64_t most) {
  return deliveries_in(
      database.query("SELECT id, body, emitted_ms, due_ms, attempts, last_error"
                     " FROM sidestep_events WHERE failed = 1 AND id > $1 ORDER BY id LIMIT $2",
                     {after, most}));
}

std::int64_t resend_failed_events(Database& database, const std::optional<std::string>& id) {
  if (id) {
    return std::ssize(
        database.query("UPDATE sidestep_events SET failed = 0, attempts = 0, due_ms = 0"
                       " WHERE failed = 1 AND id = $1 RETURNING id",
                       {*id}));
  }
  const std::int64_t count = count_failed_events(database);
  database.run("UPDATE sidestep_events SET failed = 0, attempts = 0, due_ms = 0 WHERE failed = 1");
  return count;
}

std::int64_t delete_failed_events(Database& database, const std::optional<std::string>& id) {
  if (id) {
    return std::ssize(database.query(
        "DELETE FROM sidestep_events WHERE failed = 1 AND id = $1 RETURNING id", {*id}));
  }
  const std::int64_t count = count_failed_events(database);
  database.run("DELETE FROM sidestep_events WHERE failed = 1");
  return count;
}

}  // namespace sidestep::server
