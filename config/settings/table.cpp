#include "config/settings/table.hpp"

#include <algorithm>

#include "config/files/unicode.hpp"
#include "protocol/ip_address.hpp"
#include "protocol/url.hpp"
#include "sim/characters/settings.hpp"

namespace sidestep::config {
namespace {

using Tidied = std::optional<std::string>;

constexpr TextForm kHostForm{
    "an address or a host name, with no port", [](std::string_view text) -> Tidied {
      const std::optional<protocol::HostPort> place = protocol::parse_host_port(text);
      return place && place->port == 0 ? Tidied{place->host} : std::nullopt;
    }};

constexpr TextForm kHostPortForm{"HOST or HOST:PORT", [](std::string_view text) -> Tidied {
                                   if (text.empty()) return "";
                                   const std::optional<protocol::HostPort> place =
                                       protocol::parse_host_port(text);
                                   return place ? Tidied{to_string(*place)} : std::nullopt;
                                 }};

constexpr TextForm kUrlForm{
    "a URL such as https://game.example", [](std::string_view text) -> Tidied {
      if (text.empty()) return "";
      const std::optional<protocol::Url> url = protocol::parse_url(text);
      if (!url || !url->is_web() || text.find_first_of("?#") != text.npos) return std::nullopt;
      return url->origin() + url->target.substr(0, url->target.find_last_not_of('/') + 1);
    }};

constexpr TextForm kEndpointForm{
    "a URL such as https://game.example/events", [](std::string_view text) -> Tidied {
      const std::optional<protocol::Url> url = protocol::parse_url(text);
      return text.empty() || (url && url->is_web()) ? Tidied{text} : std::nullopt;
    }};

constexpr TextForm kOriginForm{
    "\"*\" or origins such as https://game.example", [](std::string_view text) {
      if (const std::optional<protocol::Url> url = protocol::parse_url(text))
        return Tidied{url->origin()};
      return text == "*" || text == "null" ? Tidied{text} : std::nullopt;
    }};

constexpr TextForm kRangeForm{"addresses or ranges such as 10.0.0.0/8", [](std::string_view text) {
                                return protocol::parse_ip_range(text) ? Tidied{text} : std::nullopt;
                              }};

constexpr TextForm kLogLevelForm{
    "one of: debug, info, warning, error, off", [](std::string_view text) -> Tidied {
      std::string level = ascii_lower(text);
      for (const char* known : {"debug", "info", "warning", "error", "off"}) {
        if (level == known) return level;
      }
      return level == "warn" ? Tidied{"warning"} : std::nullopt;
    }};

constexpr std::array<std::string_view, 2> kLogFormatNames{"text", "json"};

constexpr double kMillion = 1e6;
constexpr double kGibibyte = 1 << 30;
constexpr double kSecondsInADay = 86400;

}  // namespace

std::vector<Setting> settings_table(Settings& settings) {
  ServerSettings& server = settings.server;
  SessionSettings& sessions = settings.sessions;
  JournalSettings& journal = settings.journal;
  Limits& limits = settings.limits;
  return table_of({
      {"server.host", TextField{&server.host, kHostForm}},
      {"server.port", between(server.port, 0, 65535)},
      {"server.admin_host", TextField{&server.admin_host, kHostForm}},
      {"server.admin_port", between(server.admin_port, 0, 65535)},
      {"server.advertise", TextField{&server.advertise, kHostPortForm}},
      {"server.public_url", TextField{&server.public_url, kUrlForm}},
      {"server.workers", between(server.workers, 0, 1024)},
      {"server.room_threads", between(server.room_threads, 0, 1024)},
      {"server.data_dir", &server.data_dir},
      {"server.allowed_origins", ListField{&server.allowed_origins, kOriginForm}},
      {"server.trusted_proxies", ListField{&server.trusted_proxies, kRangeForm}},
      {"server.drain_seconds", between(server.drain_seconds, 0, kSecondsInADay)},
      {"server.join_key", SecretField{&server.join_key}},
      {"server.join_key_file", SecretField{&server.join_key, true}},
      {"server.admin_token", SecretField{&server.admin_token}},
      {"server.admin_token_file", SecretField{&server.admin_token, true}},

      {"log.level", TextField{&settings.log.level, kLogLevelForm}},
      {"log.format", ChoiceField<LogFormat>{&settings.log.format, kLogFormatNames}},
      {"log.lines_per_second", between(settings.log.lines_per_second, 1, kMillion)},

      {"sessions.seat_seconds", between(sessions.seat_seconds, 0.1, 3600)},
      {"sessions.timeout_seconds", between(sessions.timeout_seconds, 0.1, 3600)},
      {"sessions.grace_seconds", between(sessions.grace_seconds, 0, kSecondsInADay)},
      {"sessions.empty_room_seconds", between(sessions.empty_room_seconds, 0, kSecondsInADay)},

      {"journal.checkpoint_seconds", between(journal.checkpoint_seconds, 0.1, 600)},
      {"journal.file_bytes", between(journal.file_bytes, 1, kGibibyte)},
      {"journal.keep_bytes", between(journal.keep_bytes, 0, kMillion * kGibibyte)},
      {"journal.keep_seconds", between(journal.keep_seconds, 0, 36500 * kSecondsInADay)},
      {"journal.queued_bytes", between(journal.queued_bytes, 4096, 16 * kGibibyte)},

      {"store.url", SecretField{&settings.store.url}},
      {"store.url_file", SecretField{&settings.store.url, true}},
      {"store.pause_seconds", between(settings.store.pause_seconds, 1, kSecondsInADay)},
      {"store.pause_bytes", between(settings.store.pause_bytes, 1, kGibibyte)},

      {"auth.jwt_secret", SecretField{&settings.auth.jwt_secret}},
      {"auth.jwt_secret_file", SecretField{&settings.auth.jwt_secret, true}},
      {"auth.jwks_url", TextField{&settings.auth.jwks_url, kEndpointForm}},
      {"auth.ca_file", &settings.auth.ca_file},
      {"auth.issuer", TextField{&settings.auth.issuer, kAnyText}},
      {"auth.audience", TextField{&settings.auth.audience, kAnyText}},

      {"limits.http_header_bytes", between(limits.http_header_bytes, 256, 64000)},
      {"limits.http_body_bytes", between(limits.http_body_bytes, 1, kGibibyte)},
      {"limits.http_seconds", between(limits.http_seconds, 0.1, 3600)},
      {"limits.connections", between(limits.connections, 1, kMillion)},
      {"limits.connections_per_address", between(limits.connections_per_address, 1, kMillion)},
      {"limits.frame_bytes", between(limits.frame_bytes, 1, 16 << 20)},
      {"limits.message_bytes", between(limits.message_bytes, 1, 16 << 20)},
      {"limits.packets_per_second", between(limits.packets_per_second, 1, kMillion)},
      {"limits.messages_per_second", between(limits.messages_per_second, 1, kMillion)},
      {"limits.joins_per_second", between(limits.joins_per_second, 1, kMillion)},
      {"limits.pending_handshakes", between(limits.pending_handshakes, 1, kMillion)},
      {"limits.rooms", between(limits.rooms, 1, kMillion)},
      {"limits.rooms_per_address", between(limits.rooms_per_address, 1, kMillion)},
      {"limits.players", between(limits.players, 1, kMillion)},
      {"limits.seats_per_address", between(limits.seats_per_address, 1, kMillion)},
      {"limits.entities", between(limits.entities, 1, 16 * kMillion)},
      {"limits.queued_bytes", between(limits.queued_bytes, 4096, kGibibyte)},
      {"limits.overrun_seconds", between(limits.overrun_seconds, 1, kSecondsInADay)},
      {"limits.map_file_bytes", between(limits.map.file_bytes, 1, 2 * kGibibyte - 1)},
      {"limits.map_unpacked_bytes", between(limits.map.unpacked_bytes, 1, 16 * kGibibyte)},
      {"limits.map_cells", between(limits.map.cells, 1, kGibibyte)},
      {"limits.map_nesting", between(limits.map.nesting, 1, 1000)},
      {"limits.script_instructions", between(limits.script.instructions, 10000, 1e12)},
      {"limits.script_instructions_per_tick",
       between(limits.script.instructions_per_tick, 10000, 1e12)},
      {"limits.script_memory_bytes", between(limits.script.memory_bytes, 1 << 18, 16 * kGibibyte)},
      {"limits.script_data_bytes", between(limits.script.data_bytes, 1, kGibibyte)},
      {"limits.script_state_bytes", between(limits.script.state_bytes, 1, 16 << 20)},
      {"limits.script_seconds", between(limits.script.seconds, 0.01, 3600)},
      {"limits.save_bytes", between(limits.script.save_bytes, 1024, 16 << 20)},
      {"limits.webhook_events", between(limits.webhook_events, 1, kMillion)},
      {"limits.sleeping_rooms", between(limits.sleeping_rooms, 1, 1000 * kMillion)},

      {"webhook.url", TextField{&settings.webhook.url, kEndpointForm}},
      {"webhook.secret", SecretField{&settings.webhook.secret}},
      {"webhook.secret_file", SecretField{&settings.webhook.secret, true}},
      {"webhook.ca_file", &settings.webhook.ca_file},
      {"webhook.attempts", between(settings.webhook.attempts, 1, 100)},
      {"webhook.retry_seconds", between(settings.webhook.retry_seconds, 0.01, 300)},
      {"webhook.stop_seconds", between(settings.webhook.stop_seconds, 0, kSecondsInADay)},
      {"webhook.timeout_seconds", between(settings.webhook.timeout_seconds, 0.01, 300)},

      {"agones.port", between(settings.agones.port, 0, 65535)},
  });
}

std::vector<Setting> world_table(WorldSettings& world) {
  return table_of({
      {"kind", &world.kind},
      {"map", &world.map},
      {"script", &world.script},
      {"predicted_script", &world.predicted_script},
      {"solid", ListField{&world.solid, kAnyText}},
      {"level", TextField{&world.level, kAnyText}},
      {"tick_rate", between(world.tick_rate, 1, 240)},
      {"ticks_per_snapshot", between(world.ticks_per_snapshot, 1, 30)},
      {"max_players", between(world.max_players, 1, kMillion)},
      {"max_spectators", between(world.max_spectators, 0, kMillion)},
      {"list_named_rooms", &world.list_named_rooms},
      {"chat", &world.chat},
      {"line_of_sight", &world.line_of_sight},
      {"saves", &world.saves},
      {"persistent", &world.persistent},
      {"one_seat_per_user", &world.one_seat_per_user},
      {"view", SizeField{&world.view, 0, 32768}},
      {"tile_movers", &world.tile_movers},
      {"tall_bodies", &world.tall_bodies},
      {"gravity", AutoNumberField{&world.gravity, sim::most_of(sim::Unit::kAcceleration)}},
      {"fall_speed", AutoNumberField{&world.fall_speed, sim::most_of(sim::Unit::kSpeed)}},
  });
}

std::vector<Setting> level_table(LevelSettings& level) {
  return table_of({
      {"map", &level.map},
      {"solid", ListField{&level.solid, kAnyText}},
      {"level", TextField{&level.level, kAnyText}},
  });
}

std::vector<Setting> full_table(Settings& settings) {
  std::vector<Setting> table = settings_table(settings);
  for (WorldSettings& world : settings.worlds) {
    const auto add = [&](const std::string& section, const std::vector<Setting>& more) {
      add_under(table, "worlds." + world.name + '.' + section, more);
    };
    add("", world_table(world));
    add("player.", kind_table(world.player));
    for (auto& kind : world.kinds) add("kinds." + kind.name + '.', kind_table(kind));
    for (auto& tile : world.tiles) add("tiles." + tile.name + '.', tile_table(tile));
    for (auto& level : world.levels) add("levels." + level.name + '.', level_table(level));
  }
  return table;
}

std::vector<Setting> table_of(std::initializer_list<std::pair<const char*, SettingField>> rows) {
  std::vector<Setting> table;
  table.reserve(rows.size());
  for (const auto& [name, field] : rows) table.push_back({name, field});
  return table;
}

void add_under(std::vector<Setting>& table, const std::string& prefix,
               const std::vector<Setting>& more) {
  for (const Setting& setting : more) table.push_back({prefix + setting.name, setting.field});
}

const Setting* find_setting(const std::vector<Setting>& table, std::string_view name) {
  const auto found = std::ranges::find(table, name, &Setting::name);
  return found == table.end() ? nullptr : &*found;
}

}  // namespace sidestep::config
