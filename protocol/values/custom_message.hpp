#pragma once

#include "protocol/values/value_codec.hpp"

namespace sidestep::protocol {

/// A ServerMessage that holds a Custom.
std::string write_custom(std::string_view name, const sim::Value& value,
                         std::uint32_t predicted_tick);

/// What a value adds to such a message.
std::size_t encoded_bytes(const sim::Value& value);

}  // namespace sidestep::protocol
