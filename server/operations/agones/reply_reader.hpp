#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace sidestep::server {

/// Reads one HTTP response as its bytes arrive, undoing any chunking.
class ReplyReader {
 public:
  ReplyReader();
  ~ReplyReader();

  /// False if the reply is malformed, or more than a mebibyte is waiting to be taken.
  [[nodiscard]] bool feed(std::string_view bytes);

  /// The peer has hung up. False if that cut the reply short.
  [[nodiscard]] bool feed_end();

  [[nodiscard]] bool done() const;
  [[nodiscard]] bool is_success() const { return status() / 100 == 2; }
  [[nodiscard]] int status() const;  ///< 0 until it has arrived.

  /// What has arrived of the body and has not been taken.
  [[nodiscard]] const std::string& body() const;
  std::optional<std::string> take_line();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace sidestep::server
