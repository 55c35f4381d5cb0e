#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/store/store_queue.hpp"

// The events that wait for the webhook, and those that it has not taken.

namespace sidestep::server {

/// An event as the webhook is sent it. Every attempt has the same id and body.
struct Delivery {
  std::string id;
  std::string body;
  std::int64_t emitted_ms = 0;
  std::int64_t due_ms = 0;  ///< 0 until it has been tried, so that no retry holds up a new event.
  int attempts = 0;
  std::string last_error;
};

/// What became of an attempt.
enum class Verdict { kDelivered, kRetry, kFailed };

struct EventCounts {
  std::int64_t waiting = 0;
  std::int64_t failed = 0;
  std::int64_t oldest_waiting_ms = 0;  ///< When it was emitted. 0 if none is waiting.
};

/// It is due at once.
void add_event(Database& database, const Event& event);

/// Those that are waiting, the soonest due first.
std::vector<Delivery> next_events(Database& database, std::int64_t most);
/// Deletes an event that was delivered, and updates any other. It does not read the body.
void record_attempt(Database& database, const Delivery& delivery, Verdict verdict);
void make_events_due(Database& database, std::int64_t now_ms);
/// It reads every row.
EventCounts count_events(Database& database);

/// In the order of their ids, from the first that comes after `after`.
std::vector<Delivery> failed_events(Database& database, std::string_view after, std::int64_t most);
/// These take the one with that id, or else all, and return how many there were.
std::int64_t resend_failed_events(Database& database, const std::optional<std::string>& id);
std::int64_t delete_failed_events(Database& database, const std::optional<std::string>& id);

}  // namespace sidestep::server
