#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include "server/core/ids.hpp"
#include "server/core/time.hpp"

namespace sidestep::server {

struct QueuedPacket {
  ConnectionId connection{};
  Time time;
  std::string_view bytes;
};

/// Their bytes last only during the call.
using TakePackets = std::function<void(std::span<const QueuedPacket>)>;

/// Carries packets from one thread to one other, in a fixed amount of memory. Neither ever waits.
class PacketQueue {
 public:
  explicit PacketQueue(std::size_t capacity_bytes);
  ~PacketQueue();

  // The sending thread.

  [[nodiscard]] bool half_full() const;
  /// False, with nothing queued, if there is no space.
  bool push(const QueuedPacket& packet);
  /// A mark just after the last packet pushed.
  [[nodiscard]] std::uint64_t sent_mark() const;

  // The receiving thread.

  /// A mark just after the last packet that has arrived.
  [[nodiscard]] std::uint64_t arrived_mark() const;
  /// Takes whatever is left before either kind of mark, a few at a time.
  void drain(std::uint64_t mark, const TakePackets& take);

 private:
  struct Ring;
  std::unique_ptr<Ring> ring_;
};

}  // namespace sidestep::server
