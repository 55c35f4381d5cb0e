#include "script/room_status.hpp"

#include "script/players.hpp"

namespace sidestep::script {
namespace {

constexpr std::string_view kStatusKey = "status";
constexpr std::string_view kMetadataKey = "metadata";
constexpr std::string_view kKicksKey = "kicks";

/// An empty table is not kept, so that the world is as if it had never been used.
sim::Value unless_empty(const sim::Table& table) { return table.is_blank() ? sim::Value{} : table; }

std::int64_t kick_key_of(Person person) {
  if (const auto* player = std::get_if<sim::EntityId>(&person)) return key_of(*player);
  return -static_cast<std::int64_t>(std::get<SpectatorId>(person));
}

}  // namespace

RoomStatus room_status(const sim::Table& host_data) {
  RoomStatus status;
  status.metadata = room_metadata(host_data);
  const sim::Table* saved = host_data.get(kStatusKey).table();
  if (saved == nullptr) return status;
  status.is_named = !saved->get("named").is_nil();
  status.is_private = !saved->get("private").is_nil();
  status.listed_at_first = saved->get("unlisted_at_first").is_nil();
  if (const bool* listed = saved->get("listed").boolean()) status.listed = *listed;
  status.locked = !saved->get("locked").is_nil();
  if (const std::string* reason = saved->get("closed").string()) status.closed = *reason;
  return status;
}

void set_room_status(sim::Table& host_data, const RoomStatus& status) {
  sim::Table saved;
  if (status.is_named) saved.set("named", true);
  if (status.is_private) saved.set("private", true);
  if (!status.listed_at_first) saved.set("unlisted_at_first", true);
  if (status.listed) saved.set("listed", *status.listed);
  if (status.locked) saved.set("locked", true);
  if (status.closed) saved.set("closed", *status.closed);
  host_data.set(kStatusKey, unless_empty(saved));
  set_room_metadata(host_data, status.metadata);
}

const sim::Table& room_metadata(const sim::Table& host_data) {
  static const sim::Table kEmpty;
  const sim::Table* metadata = host_data.get(kMetadataKey).table();
  return metadata != nullptr ? *metadata : kEmpty;
}

void set_room_metadata(sim::Table& host_data, const sim::Table& metadata) {
  host_data.set(kMetadataKey, unless_empty(metadata));
}

bool has_kicks(const sim::Table& host_data) { return !host_data.get(kKicksKey).is_nil(); }

const std::string* kick_reason(const sim::Table& host_data, Person person) {
  const sim::Table* kicks = host_data.get(kKicksKey).table();
  return kicks != nullptr ? kicks->get(kick_key_of(person)).string() : nullptr;
}

void set_kick(sim::Table& host_data, Person person, const std::optional<std::string>& reason) {
  const sim::Table* before = host_data.get(kKicksKey).table();
  sim::Table kicks = before != nullptr ? *before : sim::Table{};
  kicks.set(kick_key_of(person), reason ? sim::Value{*reason} : sim::Value{});
  host_data.set(kKicksKey, unless_empty(kicks));
}

}  // namespace sidestep::script
