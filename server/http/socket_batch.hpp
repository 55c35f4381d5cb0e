#pragma once

#include <cstddef>
#include <memory>
#include <span>

struct io_uring;  // NOLINT(readability-identifier-naming): it is liburing's.

namespace sidestep::server {

/// One read or write of a socket, which never waits.
struct SocketCall {
  int descriptor = -1;
  bool writes = false;
  std::span<char> bytes;
  std::ptrdiff_t result = 0;  ///< How many bytes it moved, or else minus the error's number.

  /// With a system call of its own.
  void make();
};

/// Makes many socket calls with one system call, through io_uring. Where that is forbidden, as it
/// is in most containers, each has its own. One thread uses it.
class SocketBatch {
 public:
  static constexpr std::size_t kMostCalls = 128;

  /// At most `kMostCalls`. It asks for an io_uring only once it has enough to gain by one.
  void make(std::span<SocketCall> calls);

 private:
  struct CloseRing {
    void operator()(io_uring* ring) const;
  };

  void open_ring();
  /// Gives how many of them it made.
  std::size_t submit(std::span<SocketCall> calls);

  std::unique_ptr<io_uring, CloseRing> ring_;
  bool has_asked_ = false;
};

}  // namespace sidestep::server
