#pragma once

#include <csignal>
#include <thread>
#include <utility>

#include "server/http/event_loop.hpp"

namespace sidestep::server {

/// Runs a task at the second SIGINT or SIGTERM, on a thread of its own, so that a signal is heard
/// even once the I/O thread's loop has ended. While it lives, neither signal kills the process.
class SecondSignal {
 public:
  explicit SecondSignal(Task task) {
    signals_.on_signal([this, task = std::move(task)] { signals_.on_signal(task); });
    thread_ = std::jthread{[this] { loop_.run(); }};
  }
  ~SecondSignal() { loop_.stop(); }

 private:
  EventLoop loop_;
  Waiter signals_{loop_, {SIGINT, SIGTERM}};
  std::jthread thread_;
};

}  // namespace sidestep::server
