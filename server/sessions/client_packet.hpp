#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "protocol/reliable/channel.hpp"
#include "protocol/wire/reader.hpp"
#include "server/sessions/input_buffer.hpp"

namespace sidestep::server {

/// The message of that name in game.proto, which explains each field. It points into the bytes that
/// it was read from.
struct ClientPacket {
  std::vector<NumberedInput> inputs;
  std::uint32_t acked_tick = 0;
  std::uint32_t acked_before = 0;
  std::uint32_t ack_delay_ms = 0;
  protocol::wire::Submessage reliable_bytes;
  protocol::reliable::Segment reliable;    ///< Empty if it is absent.
  std::vector<std::string_view> messages;  ///< Not decoded, since they may yet be refused.
};

/// Overwrites `out`, and reuses its memory. False if the bytes are damaged or hold over 32 inputs.
[[nodiscard]] bool read_client_packet(std::string_view bytes, ClientPacket& out);

}  // namespace sidestep::server
