#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "server/core/ids.hpp"
#include "server/core/time.hpp"

namespace sidestep::server {

struct QueuedPacket {
  ConnectionId connection{};
  Time time;
  std::string_view bytes;
};

/// Carries packets from one thread to one other, in a fixed amount of memory. Neither ever waits.
class PacketQueue {
 public:
  explicit PacketQueue(std::size_t capacity_bytes);
  ~PacketQueue();

  // The sending thread.

  [[nodiscard]] bool empty() const;
  [[nodiscard]] bool half_full() const;
  [[nodiscard]] bool has_space(std::size_t packet_bytes) const;
  /// False, with nothing queued, if there is no space.
  bool push(const QueuedPacket& packet);
  /// A mark just after the last packet pushed.
  [[nodiscard]] std::uint64_t sent_mark() const;
  /// Whether all before such a mark has been taken.
  [[nodiscard]] bool has_passed(std::uint64_t mark) const;

  // The receiving thread.

  /// A mark just after the last packet that has arrived.
  [[nodiscard]] std::uint64_t arrived_mark() const;
  /// Takes whatever is left before either kind of mark. The bytes last only during the call.
  void drain(std::uint64_t mark, const std::function<void(const QueuedPacket&)>& take);
  /// Takes the oldest. False if none has arrived.
  bool take_one(const std::function<void(const QueuedPacket&)>& take);

 private:
  struct Ring;
  std::unique_ptr<Ring> ring_;
};

}  // namespace sidestep::server
