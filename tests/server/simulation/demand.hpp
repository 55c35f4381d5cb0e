#pragma once

#include <fmt/core.h>

#include <stdexcept>

namespace sidestep::server {

template <class... Args>
void demand(bool holds, fmt::format_string<Args...> complaint, Args&&... arguments) {
  if (!holds) throw std::runtime_error{fmt::format(complaint, std::forward<Args>(arguments)...)};
}

}  // namespace sidestep::server
