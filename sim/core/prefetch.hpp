#pragma once

#include <cstddef>

namespace sidestep::sim {

/// Starts to load memory that will soon be read. g++ drops calls to a function that does nothing
/// else, so any that only calls this must be `always_inline` too.
[[gnu::always_inline]] inline void prefetch(const void* start, std::size_t bytes = 1) {
  constexpr std::size_t kLineBytes = 64;
  for (std::size_t at = 0; at < bytes; at += kLineBytes) {
    __builtin_prefetch(static_cast<const char*>(start) + at);
  }
}

}  // namespace sidestep::sim
