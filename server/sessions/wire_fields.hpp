#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sidestep::server {

/// A serialised Protobuf message, with one field taken out and nothing decoded.
struct SplitMessage {
  std::vector<std::string_view> taken;  ///< Each value of that field. They point into the message.
  std::string rest;                     ///< A message of all the other fields.
};

/// `field` is the number of one that holds messages. False if the outermost fields are malformed.
[[nodiscard]] bool split_message(std::string_view message, int field, SplitMessage& out);

}  // namespace sidestep::server
