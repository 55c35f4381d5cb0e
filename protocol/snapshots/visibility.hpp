#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "protocol/sight/sightline.hpp"

namespace sidestep::protocol {

/// Who is looking. Entities are given by the ids that clients know.
struct Viewer {
  std::uint32_t entity = 0;   ///< Whose eyes it has. 0 for a spectator who has nobody's.
  std::uint32_t carrier = 0;  ///< The outermost container whose contents are shown.
  bool sees_all = false;
  std::string team;
  Sightline sightline;  ///< With no target. Only in a world that has line of sight.
};

/// Some of those in a room. It always has its owner, and whoever is inside that.
struct Audience {
  std::uint32_t owner = 0;
  bool everyone = false;
  std::string team;                    ///< Empty is none.
  std::vector<std::uint32_t> players;  ///< In rising order.

  [[nodiscard]] bool includes(const Viewer& viewer) const {
    return everyone || viewer.sees_all || owner == viewer.entity || owner == viewer.carrier ||
           (!team.empty() && team == viewer.team) ||
           std::ranges::binary_search(players, viewer.entity);
  }
  friend bool operator==(const Audience&, const Audience&) = default;
};

/// Who may see an entity.
struct Visibility {
  std::string team;
  /// A viewer must be in each: its own `visible_to`, and those of the containers around it.
  std::vector<Audience> limits;
  /// Those of them who see it beyond their view, and through walls.
  std::optional<Audience> always;

  [[nodiscard]] bool admits(const Viewer& viewer) const {
    return std::ranges::all_of(limits, [&](const Audience& each) { return each.includes(viewer); });
  }
};

}  // namespace sidestep::protocol
