#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "client/core/session_core.hpp"

namespace sidestep::client {

/// All that a client has to say: its inputs, its messages and its acknowledgements, and the
/// ClientPackets that carry them. `SessionCore` gives the contracts of the calls that it passes on.
class Uplink {
 public:
  Uplink(Transport transport, Duration tick);

  std::uint32_t add_input(const Input& input);
  [[nodiscard]] protocol::reliable::Status add_message(std::string_view message);
  /// A snapshot has been applied, which reflects the inputs up to `last_input`.
  void acknowledge(protocol::View::Acknowledgement applied, std::uint32_t last_input, Time now);

  [[nodiscard]] bool has_news(Time now) const;
  /// Valid until the next call.
  std::string_view write_packet(Time now);

  [[nodiscard]] std::uint32_t last_applied_input() const { return last_applied_input_; }
  [[nodiscard]] bool sending() const { return channel_.queued_bytes() > 0 || outbox_bytes_ > 0; }
  /// UDP's, which carries the server's messages too.
  [[nodiscard]] protocol::reliable::Channel& channel() { return channel_; }

 private:
  void write_inputs();
  void write_datagram_fields(Time now);

  Transport transport_;
  Duration tick_;
  std::string packet_;
  Time last_written_;

  protocol::View::Acknowledgement applied_;
  Time snapshot_arrived_;
  bool snapshot_unacknowledged_ = false;

  std::vector<Input> inputs_;  ///< The newest that may still be sent, ending with `last_input_`.
  std::uint32_t last_input_ = 0;
  std::uint32_t last_written_input_ = 0;
  std::uint32_t last_applied_input_ = 0;

  protocol::reliable::Channel channel_;
  std::vector<std::string> outbox_;  ///< WebSocket only.
  std::size_t outbox_bytes_ = 0;
};

}  // namespace sidestep::client
