#pragma once

#include <functional>
#include <map>

#include "client/native/io.hpp"
#include "protocol/worlds/world_data.hpp"

namespace sidestep::client {

/// A server's HTTP API. Each call ends in `done` or in `failed`. The lobby must last while `io`
/// runs.
class Lobby {
 public:
  using WorldDone = std::function<void(const protocol::WorldData&)>;

  /// Throws Error if `url` is bad.
  Lobby(Io& io, std::string_view url);

  /// Throws Error if the join key or the token could not go in a header, or `options` or `match` is
  /// not JSON.
  void join(const JoinOptions& options, const std::function<void(const Seat&)>& done,
            const OnError& failed);

  /// Each map is fetched once and then shared, so `done` may be called at once.
  void fetch_world(const std::string& map_hash, WorldDone done, OnError failed);

 private:
  struct Download {
    std::optional<protocol::WorldData> world;
    std::vector<std::pair<WorldDone, OnError>> waiting;
  };

  [[nodiscard]] protocol::Url route(const std::string& path) const;

  Io& io_;
  protocol::Url url_;
  std::map<std::string, Download> downloads_;
};

}  // namespace sidestep::client
