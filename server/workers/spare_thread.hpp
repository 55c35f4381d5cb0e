#pragma once

#include "server/workers/thread_context.hpp"

namespace sidestep::server {

/// A real one, which sends through these sinks.
[[nodiscard]] std::unique_ptr<SpareThread> make_spare_thread(PacketSinks sinks);

}  // namespace sidestep::server
