#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <memory>

#include "server/core/metrics.hpp"

namespace sidestep::server {

/// One thread's way in and out for one transport's packets.
class PacketPort {
 public:
  virtual ~PacketPort() = default;

  /// It may hold back what it is given until then, to make one system call for several.
  virtual void flush() = 0;
  /// Whether flushing holds locks that the I/O thread needs. A thread of low priority may lose its
  /// core for long, and so does without such a port.
  [[nodiscard]] virtual bool holds_locks() const { return false; }

  /// For a transport whose clients share a socket: the most batches that are worth reading now.
  [[nodiscard]] virtual std::size_t batches_to_collect() const { return 0; }
  /// Reads one, and queues each packet for its own room's worker. False if no more wait.
  virtual bool collect() { return false; }
};

/// One thread's, by transport. Null for a transport that has none.
using PacketPorts = std::array<std::shared_ptr<PacketPort>, kTransportCount>;

/// What links use of the thread that calls them.
struct LinkOutputs {
  PacketPorts ports;
  Metrics* metrics = nullptr;

  [[nodiscard]] PacketPort* port(Transport transport) const {
    return ports[static_cast<std::size_t>(transport)].get();
  }

  void flush() const {
    for (const std::shared_ptr<PacketPort>& each : ports) {
      if (each) each->flush();
    }
  }
};

/// Threads that take a share of any room's work.
class Helpers {
 public:
  using Work = std::function<void(std::size_t part, const LinkOutputs& outputs)>;

  virtual ~Helpers() = default;

  /// Does each of so many parts once: on the calling thread, whose outputs are `own`, and on any
  /// helpers that are free. When it returns, all that was sent has been flushed. If some parts
  /// throw, so does this, once no part is running.
  virtual void share(std::size_t parts, const LinkOutputs& own, const Work& work) = 0;
  [[nodiscard]] virtual int count() const = 0;
};

/// The threads that one room may use.
struct RoomThreads {
  /// Sharing costs CPU time, as data moves between cores. With fewer clients than this, one thread
  /// is done long before the next tick.
  static constexpr std::size_t kFewestShared = 1024;
  /// As many as go in one system call.
  static constexpr std::size_t kClientsInAPart = 64;

  LinkOutputs own;
  Helpers* helpers = nullptr;  ///< Null if there are none.

  /// Calls `work(first, last, outputs)` for stretches that together make up [0, clients). In a
  /// large room several run at once, so each may change only what belongs to its own clients.
  void for_each_stretch(std::size_t clients, auto work) const {
    const auto do_part = [&](std::size_t part, const LinkOutputs& outputs) {
      work(part * kClientsInAPart, std::min((part + 1) * kClientsInAPart, clients), outputs);
    };
    const std::size_t parts = (clients + kClientsInAPart - 1) / kClientsInAPart;
    if (helpers != nullptr && clients >= kFewestShared) {
      return helpers->share(parts, own, std::cref(do_part));
    }
    for (std::size_t part = 0; part < parts; ++part) do_part(part, own);
  }
};

}  // namespace sidestep::server
