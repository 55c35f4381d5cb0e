#pragma once

#include <deque>
#include <set>
#include <string>

namespace sidestep::server {

/// The codes of the private rooms that closed last. An old invitation must not open a new room of
/// that name, which its holder would take for the private one.
class RetiredCodes {
 public:
  void add(const std::string& code) {
    if (!codes_.insert(code).second) return;
    by_age_.push_back(code);
    if (by_age_.size() <= kMost) return;
    codes_.erase(by_age_.front());
    by_age_.pop_front();
  }

  [[nodiscard]] bool contains(const std::string& code) const { return codes_.contains(code); }

 private:
  static constexpr std::size_t kMost = 65536;

  std::set<std::string> codes_;
  std::deque<std::string> by_age_;
};

}  // namespace sidestep::server
