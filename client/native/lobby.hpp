#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "client/native/http.hpp"
#include "client/native/seat.hpp"
#include "protocol/worlds/world_data.hpp"

namespace sidestep::client {

/// A server's HTTP API. Each `done` is called once. The lobby must last while `io` runs.
class Lobby {
 public:
  using WorldDone = std::function<void(const Result<protocol::WorldData>&)>;

  /// Throws Error if `url` is bad.
  Lobby(Io& io, std::string_view url);

  /// Throws Error if the join key could not go in a header.
  void join(const JoinOptions& options, std::function<void(Result<Seat>)> done);

  /// Each map is fetched once and then shared, so `done` may be called at once.
  void fetch_world(const std::string& map_hash, WorldDone done);

 private:
  struct Download {
    std::optional<protocol::WorldData> world;
    std::vector<WorldDone> waiting;
  };

  [[nodiscard]] protocol::Url route(const std::string& path) const;

  Io& io_;
  protocol::Url url_;
  std::map<std::string, Download> downloads_;
};

}  // namespace sidestep::client
