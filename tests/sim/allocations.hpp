#pragma once

#include <cstddef>
#include <functional>

namespace sidestep::sim {

/// How many bytes `work` asks the heap for on this thread, whether or not it frees them.
std::size_t bytes_allocated_by(const std::function<void()>& work);

}  // namespace sidestep::sim
