#pragma once

#include <deque>
#include <string>
#include <string_view>

namespace sidestep::cli {

/// One way of a test's network: packets come out in order, some ticks after they went in.
class DelayLine {
 public:
  explicit DelayLine(int ticks = 0) : ticks_{ticks} {}

  void add(std::string_view packet) { packets_.emplace_back(now_ + ticks_, packet); }
  void tick() { ++now_; }
  /// Makes all that is on its way due.
  void hurry() {
    for (auto& [due, packet] : packets_) due = now_;
  }

  /// Calls `receive` with each packet that is due.
  void deliver(const auto& receive) {
    for (; !packets_.empty() && packets_.front().first <= now_; packets_.pop_front()) {
      receive(std::string_view{packets_.front().second});
    }
  }

 private:
  int ticks_;
  std::int64_t now_ = 0;
  std::deque<std::pair<std::int64_t, std::string>> packets_;
};

}  // namespace sidestep::cli
