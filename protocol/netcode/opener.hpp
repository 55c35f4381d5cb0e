#pragma once

#include <bitset>
#include <cstdint>

#include "protocol/netcode/packet.hpp"

namespace sidestep::protocol::netcode {

/// The receiving half of a connection: one direction's key and replay window. One thread owns it.
/// It never allocates.
class Opener {
 public:
  /// A packet this far behind the newest is dropped.
  static constexpr std::uint64_t kWindow = 256;

  Opener(const Key& key, std::uint64_t protocol_id);
  Opener(Opener&&) noexcept = default;
  Opener& operator=(Opener&&) noexcept = default;
  ~Opener();

  /// Gives a keep-alive, a payload or a disconnect, each at most once but in any order. The body
  /// is left in `out`.
  Opened open(Bytes datagram, PacketBuffer& out);

 private:
  [[nodiscard]] bool replayed(std::uint64_t sequence) const;
  void record(std::uint64_t sequence);

  Key key_;
  std::uint64_t protocol_id_;
  std::uint64_t newest_ = 0;
  std::bitset<kWindow> seen_;  ///< Bit n stands for sequence `newest_ - n`.
};

}  // namespace sidestep::protocol::netcode
