#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/time.hpp"

namespace sidestep::protocol::reliable {

struct Limits {
  std::size_t max_send_bytes = std::size_t{64} << 10;     ///< Of one message.
  std::size_t max_receive_bytes = std::size_t{64} << 10;  ///< Of one message.
  std::size_t max_queued_bytes = std::size_t{256} << 10;  ///< Sent and not yet acknowledged.
  Duration resend_after = std::chrono::milliseconds{150};
};

enum class Status : std::uint8_t {
  kOk,
  kTooLarge,   ///< A message is past its size limit.
  kQueueFull,  ///< Only from `send`: the peer is too far behind.
  kMalformed,  ///< Only from `receive`: no honest peer says that.
};

/// One packet's share of the channel: a Reliable of reliable.proto, as it came. It points into the
/// bytes that it was read from.
struct Segment {
  struct Fragment {
    std::uint64_t offset = 0;
    std::string_view data;
  };

  std::uint64_t ack = 0;
  std::vector<std::uint32_t> held;
  std::vector<Fragment> fragments;
};

/// Overwrites `out`, and reuses its memory. False if the bytes are damaged.
[[nodiscard]] bool read_segment(std::string_view bytes, Segment& out);

/// Delivers opaque messages once each and in order, both ways, over packets that may be lost,
/// duplicated or reordered. An idle channel holds no heap memory.
class Channel {
 public:
  /// A budget of this size always has room for progress.
  static constexpr std::size_t kMinBudgetBytes = 48;

  Channel() = default;
  explicit Channel(const Limits& limits) : limits_{limits} {}

  /// Queues a message, unless it says why not; the channel is then unchanged.
  [[nodiscard]] Status send(std::string_view message);

  /// Whether there is an acknowledgement, new data or a resend to put in a packet.
  [[nodiscard]] bool has_news(Time now) const {
    return ack_due_ || (!queue_.empty() && has_data_due(now));
  }

  /// Overwrites `out` with the bytes of a Reliable, which must then be sent. It takes at most
  /// `budget_bytes` of the packet, counting its own tag and length. False if nothing is due or
  /// fits: leave the field out.
  bool fill(std::string& out, std::size_t budget_bytes, Time now);

  /// Takes the peer's field, and appends the messages that it completes to `delivered`. After
  /// anything but kOk the stream cannot be trusted, so end the connection.
  [[nodiscard]] Status receive(const Segment& in, std::vector<std::string>& delivered);

  /// Zero once the peer has acknowledged everything.
  [[nodiscard]] std::size_t queued_bytes() const { return queue_.size(); }
  [[nodiscard]] std::uint64_t acknowledged_bytes() const { return acked_; }

 private:
  /// Half-open, in stream offsets.
  struct Range {
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
  };
  struct Flight {
    Range range;
    Time resend_at;
  };

  [[nodiscard]] bool has_data_due(Time now) const;
  [[nodiscard]] std::uint64_t sendable_end() const;
  void write_ack(std::string& out, std::size_t room) const;
  std::uint64_t write_fragment(std::string& out, Range range, std::size_t& room) const;
  [[nodiscard]] bool read_ack(const Segment& in);
  void forget(Range arrived);
  void store(std::uint64_t offset, std::string_view data);
  [[nodiscard]] Status deliver(std::vector<std::string>& delivered);

  bool ack_due_ = false;
  std::string queue_;            ///< Our stream from `acked_` on.
  std::uint64_t acked_ = 0;      ///< The peer has everything before this.
  std::uint64_t sent_ = 0;       ///< Everything before this went out at least once.
  std::vector<Flight> flights_;  ///< Sent and not known to have arrived, in stream order.

  std::string inbox_;            ///< The peer's stream from `delivered_` on, with gaps.
  std::uint64_t delivered_ = 0;  ///< Where the next message starts.
  std::uint64_t received_ = 0;   ///< We have everything before this.
  std::vector<Range> held_;      ///< What we have beyond that, in order and apart.

  Limits limits_;
};

}  // namespace sidestep::protocol::reliable
