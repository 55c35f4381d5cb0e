#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "client/native/io.hpp"
#include "client/native/session.hpp"

namespace sidestep::client {

/// Carries a session's packets over one transport.
class PacketSocket {
 public:
  /// Must outlive the socket, or `drop` it.
  class Listener {
   public:
    virtual void received(std::span<const std::uint8_t> packet, Time now) = 0;
    /// `ready` has become true, so send whatever was waiting.
    virtual void flush(Time now) = 0;
    /// The socket has dropped by itself.
    virtual void ended(Ending ending) = 0;

   protected:
    ~Listener() = default;
  };

  virtual ~PacketSocket() = default;

  /// Whether `send` may be called. A socket queues nothing.
  [[nodiscard]] virtual bool ready() const = 0;
  virtual void send(std::span<const std::uint8_t> packet, Time now) = 0;
  /// Call it at 10 Hz or more.
  virtual void update(Time now) = 0;
  /// Reads what has arrived. From the first call on, a socket may be read in no other way, which
  /// spares the loop an event for each packet.
  virtual void collect(Time /*now*/) {}

  /// Says goodbye and then drops. That may take a round trip.
  virtual void leave() = 0;
  /// Closes the socket without a word. The listener hears no more.
  virtual void drop() = 0;
  [[nodiscard]] bool dropped() const { return listener == nullptr; }

  /// Whole datagrams or frames.
  std::uint64_t bytes_received = 0;

 protected:
  explicit PacketSocket(Listener& to_tell) : listener{&to_tell} {}

  void end(Ending ending) {
    Listener* const to_tell = listener;
    drop();
    if (to_tell != nullptr) to_tell->ended(std::move(ending));
  }

  Listener* listener;
};

std::shared_ptr<PacketSocket> open_netcode_socket(Io& io, const Seat& seat,
                                                  PacketSocket::Listener& listener);

/// Throws Error if the host cannot be found.
std::shared_ptr<PacketSocket> open_websocket(Io& io, const protocol::Url& url,
                                             PacketSocket::Listener& listener);

/// What a bad network does to each packet, in each direction. The handshake is spared.
struct NetworkFaults {
  Duration delay{};
  Duration jitter{};  ///< Up to this much more, at random. Over UDP packets then overtake.
  double loss = 0;    ///< From 0 to 1. A WebSocket loses nothing.
  std::uint32_t seed = 0;

  [[nodiscard]] bool any() const { return (delay + jitter).count() > 0 || loss > 0; }
};

using OpenSocket = std::function<std::shared_ptr<PacketSocket>(PacketSocket::Listener&)>;

/// The socket that `open` makes, behind those faults.
std::shared_ptr<PacketSocket> open_faulty_socket(Io& io, const NetworkFaults& faults,
                                                 Transport transport, const OpenSocket& open,
                                                 PacketSocket::Listener& listener);

/// What each UDP socket asks for: some seconds of snapshots.
inline constexpr int kReceiveBufferBytes = 128 << 10;
/// What the system grants.
int granted_receive_buffer_bytes();

}  // namespace sidestep::client
