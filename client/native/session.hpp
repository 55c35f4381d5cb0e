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
  /// What has arrived since the last call, in order. Each change to a table, or to the properties
  /// of an entity in view, is a `state_change` whose edits have their whole paths in `keys`.
  std::vector<v1::ServerMessage> take_messages() { return std::exchange(inbox_, {}); }

 private:
  bool on_message(std::string_view bytes) override {
    v1::ServerMessage message;
    if (!message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) return false;
    inbox_.push_back(std::move(message));
    return true;
  }

  void on_change(std::string_view bytes) override {
    inbox_.emplace_back().mutable_state_change()->ParseFromArray(bytes.data(),
                                                                 static_cast<int>(bytes.size()));
  }

  std::vector<v1::ServerMessage> inbox_;
};

}  // namespace sidestep::client
