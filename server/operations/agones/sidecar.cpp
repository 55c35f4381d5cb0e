#include "server/operations/agones/sidecar.hpp"

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>

#include "protocol/ip_address.hpp"

namespace sidestep::server {
namespace {

using nlohmann::json;

// Whatever is missing or of another type reads as empty.

const json& json_member(const json& object, std::string_view name) {
  static const json nothing;
  const auto found = object.find(name);
  return found == object.end() ? nothing : *found;
}

std::string json_text(const json& object, std::string_view name) {
  const json& value = json_member(object, name);
  return value.is_string() ? value.get<std::string>() : "";
}

/// The sidecar sends 64-bit integers as strings, and narrower ones as numbers.
std::int64_t json_integer(const json& object, std::string_view name) {
  const json& value = json_member(object, name);
  if (value.is_number_integer()) return value.get<std::int64_t>();
  const std::string text = json_text(object, name);
  std::int64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

/// A TCPUDP port may be listed twice, as NAME-tcp and NAME-udp.
int game_port(const json& ports) {
  std::int64_t chosen = 0;
  for (const json& port : ports) {
    const std::string name = json_text(port, "name");
    const bool named = name == kAgonesPortName || name == std::string{kAgonesPortName} + "-udp";
    if (named || chosen == 0) chosen = json_integer(port, "port");
    if (named) break;
  }
  return chosen > 0 && chosen <= 65535 ? static_cast<int>(chosen) : 0;
}

/// `address` may be a DNS name, and a UDP token can hold only an IP address.
std::string public_host(const json& status) {
  std::string address = json_text(status, "address");
  if (protocol::parse_ip_address(address)) return address;
  for (const json& other : json_member(status, "addresses")) {
    if (json_text(other, "type") == "ExternalIP") return json_text(other, "address");
  }
  return address;
}

}  // namespace

std::optional<GameServerRecord> parse_watch_line(std::string_view line) {
  const json parsed = json::parse(line, nullptr, /*allow_exceptions=*/false);
  const json& status = json_member(json_member(parsed, "result"), "status");
  const json& meta = json_member(json_member(parsed, "result"), "object_meta");
  const json& labels = json_member(meta, "labels");

  GameServerRecord record;
  record.state = json_text(status, "state");
  if (record.state.empty()) return std::nullopt;
  record.last_allocated = json_text(json_member(meta, "annotations"), "agones.dev/last-allocated");
  record.in_pool = json_text(labels, "agones.dev/sdk-" + std::string{kAgonesPoolLabel}) == "true";
  record.unwanted = json_text(labels, kAgonesDrainLabel) == "true" ||
                    json_integer(meta, "deletion_timestamp") != 0 || record.state == "Shutdown" ||
                    record.state == "Unhealthy";
  const std::optional<protocol::HostPort> place = protocol::parse_host_port(public_host(status));
  const int port = game_port(json_member(status, "ports"));
  if (place && port != 0) record.address = {place->host, port};
  return record;
}

std::optional<RoomCount> parse_room_count(std::string_view body) {
  const json counter = json::parse(body, nullptr, /*allow_exceptions=*/false);
  if (json_text(counter, "name") != kAgonesRoomCounter) return std::nullopt;
  const auto bounded = [&](std::string_view name) {
    constexpr std::int64_t kMostRooms = 1'000'000;
    return static_cast<int>(std::clamp<std::int64_t>(json_integer(counter, name), 0, kMostRooms));
  };
  return RoomCount{bounded("count"), bounded("capacity")};
}

}  // namespace sidestep::server
