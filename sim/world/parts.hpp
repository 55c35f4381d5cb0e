#pragma once

#include "sim/behaviours/ready_made_behaviours.hpp"
#include "sim/characters/characters.hpp"
#include "sim/world/world.hpp"

namespace sidestep::sim {

/// The inside of a `World`: the kernel, and each feature with its own state.
struct WorldParts final : Features {
  WorldParts(std::shared_ptr<const Game> game, std::uint64_t seed, Behaviours hooks);

  /// Fills in the kernel's rulebook afresh.
  void set_rules(Behaviours hooks);

  void spawned(Entity& entity) override {
    ready_made.spawned(entity);
    characters.add(entity);
  }
  void released(EntityId id) override {
    walks.release(id);
    ready_made.released(id);
    characters.remove(id);
  }
  void noticed(Notice notice, const Contact& contact) override {
    ready_made.noticed(notice, contact);
  }
  [[nodiscard]] const Walk* walk_of(EntityId id) const override { return walks.find(id); }
  [[nodiscard]] std::optional<int> health_of(EntityId id) const override {
    const Actor* actor = characters.find(id);
    return actor ? std::optional{actor->character.health} : std::nullopt;
  }
  void kill(EntityId id, EntityId killer) override { set_health(characters, id, 0, killer); }
  void freeze(EntityId id, Ticks ticks) override {
    override_move(characters, id, {.ticks = ticks});
  }
  // Clients draw a rider where it was on the platform, so that is where a strike must find it.
  void carried(EntityId id, Waypoint by) override {
    Actor* actor = characters.find(id);
    if (!actor) return;
    for (Position& place : actor->trail) place = moved_by(place, by);
  }

  Kernel kernel;
  Walks walks{kernel};
  ReadyMadeBehaviours ready_made{kernel, walks};
  Characters characters{kernel, walks};
  Table room_data;
  Table host_data;
};

}  // namespace sidestep::sim
