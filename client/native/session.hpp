#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include "client/core/session_core.hpp"
#include "protocol/proto/game.pb.h"
#include "protocol/values/value_codec.hpp"

namespace sidestep::client {

/// The client core's session, with its messages as libprotobuf's classes.
class Session final : public SessionCore {
 public:
  Session(Transport transport, protocol::WorldData world)
      : SessionCore{transport, std::move(world)} {}

  /// Queues a message, unless it says why not.
  [[nodiscard]] protocol::reliable::Status send(const v1::ClientMessage& message) {
    return send_bytes(message.SerializeAsString());
  }
  [[nodiscard]] bool has_messages() const { return !inbox_.empty(); }
  /// What has arrived since the last call, in order.
  std::vector<v1::ServerMessage> take_messages() { return std::exchange(inbox_, {}); }

 private:
  bool on_message(std::string_view bytes) override {
    v1::ServerMessage message;
    if (!message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) return false;
    inbox_.push_back(std::move(message));
    return true;
  }

  std::vector<v1::ServerMessage> inbox_;
};

}  // namespace sidestep::client
