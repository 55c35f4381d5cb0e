#pragma once

#include <string_view>

namespace sidestep::sim {

/// Strictly: with no surrogate, and no character in a longer form than it needs.
[[nodiscard]] bool is_utf8(std::string_view text);

}  // namespace sidestep::sim
