#pragma once

#include "sim/behaviours/ready_made_behaviours.hpp"
#include "sim/characters/trails.hpp"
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
  void carried(EntityId id, Waypoint by) override { carry_trail(characters, id, by); }
  [[nodiscard]] std::optional<std::vector<Entity>> entities_as_seen(const Viewpoint& view,
                                                                    const Box& box,
                                                                    LevelId level) const override {
    const std::optional<std::size_t> rewind = rewind_for(characters, view);
    if (!rewind) return std::nullopt;
    return entities_then(characters, view.viewer, *rewind, box, level);
  }

  Kernel kernel;
  Walks walks{kernel};
  ReadyMadeBehaviours ready_made{kernel, walks};
  Characters characters{kernel, walks};
  Table room_data;
  Table host_data;
};

}  // namespace sidestep::sim
