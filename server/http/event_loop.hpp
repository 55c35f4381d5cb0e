#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "server/core/time.hpp"

namespace boost::asio {
class io_context;
}

namespace sidestep::server {

using Task = std::function<void()>;

/// The I/O thread's loop. Tasks run on the thread that calls `run`.
class EventLoop {
 public:
  EventLoop();
  ~EventLoop();

  /// Until `stop`. When events come thick and fast it handles a millisecond's worth at a time, as
  /// waking the thread for each small packet costs more than the packet does.
  void run();
  void stop();

  /// Any thread may call it.
  void post(Task task);
  /// For the loop's own thread. Unlike a Waiter's, the task cannot be called off.
  void after(Duration delay, Task task);
  /// Runs `work` on another thread, after any earlier work, and then posts `then`.
  void in_background(Task work, Task then);

  [[nodiscard]] boost::asio::io_context& context();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Waits for one thing at a time, and then runs its task once; but not if it is destroyed first.
/// The loop must outlive it.
class Waiter {
 public:
  /// From now on these signals are kept for `on_signal`.
  explicit Waiter(EventLoop& loop, const std::vector<int>& signals = {});
  ~Waiter();

  void after(Duration delay, Task task);
  /// It must always be the same descriptor, which must outlive this.
  void when_readable(int descriptor, Task task);
  void on_signal(Task task);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace sidestep::server
