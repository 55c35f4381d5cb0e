#pragma once

#include <cstdint>

namespace sidestep::server {

// Each counts up from 1 and is never used twice in a process.
enum class RoomId : std::uint64_t {};
enum class PlayerId : std::uint64_t {};      ///< Lasts while the seat does, across connections.
enum class ConnectionId : std::uint64_t {};  ///< Of any transport.
enum class CommandId : std::uint64_t {};

template <class Id>
constexpr std::uint64_t number(Id id) {
  return static_cast<std::uint64_t>(id);
}

}  // namespace sidestep::server
