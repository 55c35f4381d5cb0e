#pragma once

#include <compare>
#include <cstdint>

namespace sidestep::sim {

/// Mixing kinds of id fails to compile, and a stale id differs from its slot's new owner.
template <class Tag>
struct Id {
  std::uint32_t slot = 0;
  std::uint32_t generation = 0;  ///< Starts at 1 and rises on slot reuse; 0 means "nobody".

  constexpr explicit operator bool() const { return generation != 0; }
  friend constexpr auto operator<=>(Id, Id) = default;
};

using EntityId = Id<struct EntityTag>;

}  // namespace sidestep::sim
