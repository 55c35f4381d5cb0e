#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "protocol/reliable/channel.hpp"
#include "protocol/snapshots/snapshot.hpp"
#include "protocol/wire/reader.hpp"

namespace sidestep::client {

/// The message of that name in game.proto, as it came. It points into the bytes that it was read
/// from. Reuse one, and reading allocates nothing.
class ServerPacket {
 public:
  struct Disconnect {
    int reason = 0;
    std::string_view message;
  };

  /// Overwrites it all. False if the bytes are damaged.
  [[nodiscard]] bool read(std::string_view bytes);

  [[nodiscard]] bool has_snapshot() const { return static_cast<bool>(snapshot_bytes_); }
  [[nodiscard]] bool has_reliable() const { return static_cast<bool>(reliable_bytes_); }

  protocol::Snapshot snapshot;
  protocol::reliable::Segment reliable;
  std::vector<std::string_view> messages;
  std::optional<Disconnect> disconnect;

 private:
  protocol::wire::Submessage snapshot_bytes_;
  protocol::wire::Submessage reliable_bytes_;
};

}  // namespace sidestep::client
