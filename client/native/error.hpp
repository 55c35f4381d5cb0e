#pragma once

#include <stdexcept>
#include <string>

namespace sidestep::client {

/// The server could not be reached, or it refused.
class Error : public std::runtime_error {
 public:
  Error(std::string code, const std::string& message);

  /// Stable, such as "room_full".
  [[nodiscard]] const std::string& code() const { return code_; }

 private:
  std::string code_;
};

}  // namespace sidestep::client
