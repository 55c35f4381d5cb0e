#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <vector>

#include "config/error.hpp"
#include "config/settings/kind_settings.hpp"
#include "script/limits.hpp"
#include "sim/game/game.hpp"

namespace sidestep::config {

/// [server]
struct ServerSettings {
  std::string host = "127.0.0.1";
  int port = 7777;  ///< UDP and TCP. 0 takes any free port.
  std::string admin_host = "127.0.0.1";
  int admin_port = 7778;
  /// "HOST" or "HOST:PORT" that UDP clients dial. Empty: whatever the join request's Host says.
  std::string advertise;
  /// "https://game.example", behind a proxy. Empty: whatever the join request says.
  std::string public_url;
  int workers = 0;                 ///< 0: one for each core that the process may use.
  int room_threads = 0;            ///< That share a large room's clients. 0 is as for `workers`.
  std::filesystem::path data_dir;  ///< Empty: no journals, and no store without `store.url`.
  /// Web origins other than our own that may call the API and open a WebSocket; "*" is any.
  std::vector<std::string> allowed_origins;
  /// Addresses or CIDR ranges whose X-Forwarded-For and X-Forwarded-Proto are believed.
  std::vector<std::string> trusted_proxies;
  double drain_seconds = 25;
  std::string join_key;     ///< Empty: anyone may join.
  std::string admin_token;  ///< Empty: the admin routes are off.
};

enum class LogFormat { kText, kJson };

/// [log]
struct LogSettings {
  std::string level = "info";
  LogFormat format = LogFormat::kText;
  int lines_per_second = 200;
};

/// [sessions]
struct SessionSettings {
  double seat_seconds = 15;        ///< How long a reserved seat waits for its player.
  double timeout_seconds = 5;      ///< Silence after which a connection counts as dropped.
  double grace_seconds = 30;       ///< How long a dropped player's entity waits for them.
  double empty_room_seconds = 10;  ///< How long a room with no seats taken stays open.
};

/// [journal]. It counts only with `server.data_dir`, but `checkpoint_seconds` with any store.
struct JournalSettings {
  double checkpoint_seconds = 10;
  std::int64_t file_bytes = 16 << 20;  ///< A room goes on in a new file at the next checkpoint.
  std::int64_t keep_bytes = 1 << 30;   ///< Of all journals together.
  double keep_seconds = 7 * 24 * 3600;
  std::int64_t queued_bytes = 64 << 20;  ///< Waiting for the disk.
};

/// [store]
struct StoreSettings {
  std::string url;  ///< Of PostgreSQL. Empty: SQLite, in `server.data_dir`.
  // A room pauses once what is to leave it has waited so long for the store, or takes so much.
  double pause_seconds = 60;
  std::int64_t pause_bytes = 16 << 20;
};

/// [auth]
struct AuthSettings {
  std::string jwt_secret;
  std::string jwks_url;
  std::filesystem::path ca_file;
  std::string issuer;
  std::string audience;
};

/// A map past one of these is refused. The settings are `limits.map_file_bytes` and so on.
struct MapLimits {
  std::int64_t file_bytes = std::int64_t{64} << 20;
  std::int64_t unpacked_bytes = std::int64_t{128} << 20;
  std::int64_t cells = std::int64_t{4096} * 4096;
  int nesting = 64;
};

/// [limits]
struct Limits {
  int http_header_bytes = 8 * 1024;
  int http_body_bytes = 16 * 1024;
  double http_seconds = 10;
  int connections = 16384;
  int connections_per_address = 512;
  int frame_bytes = 64 * 1024;
  int message_bytes = 16 * 1024;
  int packets_per_second = 600;
  int messages_per_second = 20;
  int joins_per_second = 10;
  int pending_handshakes = 4096;
  int rooms = 1000;
  int rooms_per_address = 64;
  int players = 10000;
  int seats_per_address = 256;
  int entities = 100000;
  int queued_bytes = 256 * 1024;
  double overrun_seconds = 60;
  MapLimits map;
  script::Limits script;
  int webhook_events = 100000;
  int sleeping_rooms = 100000;
};

/// [worlds.NAME.levels.NAME]: a level from another file than the world's own.
struct LevelSettings {
  std::string name;
  std::filesystem::path map;
  std::vector<std::string> solid;  ///< Empty: the world's rules.
  std::string level;               ///< Which of the file's. Empty: the first.
};

/// [worlds.NAME]
struct WorldSettings {
  std::string name;
  std::optional<sim::WorldKind> kind;  ///< Unless set: as the map suggests.
  std::filesystem::path map;
  std::vector<std::string> solid;  ///< Empty: the common conventions.
  std::string level;               ///< Where players start. Empty: the first.
  int tick_rate = 30;
  int ticks_per_snapshot = 1;
  int max_players = 100;  ///< In each room.
  int max_spectators = 16;
  bool list_named_rooms = false;
  bool chat = true;
  bool line_of_sight = false;
  std::optional<bool> saves = false;  ///< Unless set: they are kept only if there is a store.
  bool persistent = false;
  bool one_seat_per_user = true;
  sim::Size view;  ///< Zero: a default; see `view_of`.
  KindSettings player;
  bool tile_movers = false;
  bool tall_bodies = false;
  std::optional<double> gravity;  ///< Unless set: scaled to the player, as is `fall_speed`.
  std::optional<double> fall_speed;
  std::vector<KindSettings> kinds;
  std::vector<TileSettings> tiles;
  std::vector<AreaSettings> areas;
  std::vector<LevelSettings> levels;
  /// Where the file sets each, by names such as "player.mask", for faults that only the maps show.
  std::map<std::string, SourcePosition> places;
  std::filesystem::path script;  ///< Empty: the world has none.
  std::filesystem::path predicted_script;

  /// Whether its script has `player.save`.
  [[nodiscard]] bool has_saves() const { return saves.value_or(true); }
};

/// [webhook]
struct WebhookSettings {
  std::string url;  ///< Empty: events only go to the log.
  std::string secret;
  std::filesystem::path ca_file;
  int attempts = 100;
  double retry_seconds = 1;  ///< Before the second attempt. It doubles each time.
  double timeout_seconds = 10;
  double stop_seconds = 20;  ///< The longest that a server goes on delivering after its drain.
};

/// [agones]
struct AgonesSettings {
  int port = 0;  ///< The sidecar's HTTP port on loopback. 0: there is no sidecar.
};

/// Everything that flags, variables and the TOML file can set.
struct Settings {
  ServerSettings server;
  LogSettings log;
  SessionSettings sessions;
  JournalSettings journal;
  StoreSettings store;
  AuthSettings auth;
  Limits limits;
  WebhookSettings webhook;
  AgonesSettings agones;
  std::vector<WorldSettings> worlds;  ///< In the file's order; the first is the default.

  [[nodiscard]] bool has_store() const { return !store.url.empty() || !server.data_dir.empty(); }
};

}  // namespace sidestep::config
