#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sidestep::protocol {

/// The standard alphabet with padding, which is how a connect token travels in JSON.
std::string to_base64(std::span<const std::uint8_t> bytes);

std::optional<std::vector<std::uint8_t>> from_base64(std::string_view text);

/// `out` needs three bytes for every four of `text`. Returns how many of them count.
std::optional<std::size_t> from_base64(std::string_view text, std::span<std::uint8_t> out);

}  // namespace sidestep::protocol
