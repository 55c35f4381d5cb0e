#pragma once

#include "script/players.hpp"

// Who a script lets see what. It is kept in the world's host data, and so is saved with it.

namespace sidestep::script {

struct Audience {
  enum class Kind : std::uint8_t { kAll, kTeam, kSelf, kListed, kNobody };
  /// Of the first three.
  static constexpr std::string_view kNames[] = {"all", "team", "self"};

  Kind kind = Kind::kNobody;
  std::vector<sim::EntityId> players;  ///< If it is listed: those who are here, oldest first.
};

/// One of an entity's two audiences.
struct AudienceField {
  std::string_view key;
  Audience::Kind usual;
};
inline constexpr AudienceField kVisibleTo{"visible_to", Audience::Kind::kAll};
inline constexpr AudienceField kAlwaysVisibleTo{"always_visible_to", Audience::Kind::kNobody};

/// It can change only when `World::properties_stamp` does, or a player leaves.
Audience audience_of(const sim::World& world, sim::EntityId entity, const AudienceField& field);
/// What to keep under the field's key in the entity's host data.
sim::Value stored_audience(const Audience& audience, const AudienceField& field);

/// What a spectator may see beyond what is visible to all.
struct SpectatorRights {
  std::string team;
  bool sees_all = false;
  sim::EntityId following;  ///< The player whose eyes they have. Null once that one has gone.
};

/// None, for one who is not here.
SpectatorRights rights_of(const sim::World& world, SpectatorId spectator);
void set_rights(sim::World& world, SpectatorId spectator, const SpectatorRights& rights);

}  // namespace sidestep::script
