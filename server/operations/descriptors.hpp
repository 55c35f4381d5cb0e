#pragma once

#include <cstdint>

namespace sidestep::server {

/// How many this process has open. 0 if the system will not say.
std::uint64_t open_descriptors();
std::uint64_t descriptor_limit();

/// Raises the process's limit on open descriptors as far as it may go, and returns that limit.
std::uint64_t raise_descriptor_limit();

/// The most descriptors that each port's connections may take.
struct PortDescriptors {
  int public_port = 0;
  int admin_port = 0;
};

/// Shares out the descriptors that are free under `limit`. Some go to neither port, so that
/// journals, reloads, the webhook and the Agones sidecar have theirs however full both ports are.
PortDescriptors share_descriptors(std::uint64_t limit, std::uint64_t in_use);

/// Raises the limit, and returns how many a server needs apart from its connections. Throws
/// std::runtime_error if too few are left to serve.
std::uint64_t reserve_descriptors();

}  // namespace sidestep::server
