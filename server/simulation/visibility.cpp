#include "server/simulation/visibility.hpp"

#include "script/shared_state.hpp"
#include "script/visibility.hpp"
#include "server/simulation/frame_builder.hpp"

namespace sidestep::server {
namespace {

/// Nothing if the field is as usual.
std::optional<protocol::Audience> unusual_audience(const sim::World& world,
                                                   const sim::Entity& entity,
                                                   const script::AudienceField& field) {
  using Kind = script::Audience::Kind;
  const auto [kind, players] = script::audience_of(world, entity.id, field);
  if (kind == field.usual) return std::nullopt;
  protocol::Audience audience{.owner = wire_id(&entity), .everyone = kind == Kind::kAll};
  if (kind == Kind::kTeam) audience.team = script::team_of(world, entity.id);
  for (const sim::EntityId player : players)
    audience.players.push_back(wire_id(world.find(player)));
  return audience;
}

}  // namespace

protocol::Visibility visibility_of(const sim::World& world, const sim::Entity& entity) {
  protocol::Visibility visibility{.team = std::string{script::team_of(world, entity.id)}};
  visibility.always = unusual_audience(world, entity, script::kAlwaysVisibleTo);
  for (const sim::Entity* each = &entity; each != nullptr; each = world.find(each->container)) {
    if (auto limit = unusual_audience(world, *each, script::kVisibleTo)) {
      visibility.limits.push_back(std::move(*limit));
    }
  }
  return visibility;
}

}  // namespace sidestep::server
