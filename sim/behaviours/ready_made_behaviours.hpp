#pragma once

#include <memory>
#include <utility>

#include "sim/behaviours/runner.hpp"
#include "sim/navigation/walks.hpp"

namespace sidestep::sim {

/// Calls a world's runners when list.hpp says. It knows no particular behaviour.
class ReadyMadeBehaviours {
 public:
  ReadyMadeBehaviours(Kernel& kernel, Walks& walks);
  ~ReadyMadeBehaviours();

  /// Adds what moves must know of them. `book` must have rules for each of the game's kinds.
  void add_rules(Rulebook& book) const;

  /// See `Features`.
  void spawned(Entity& entity);
  void released(EntityId id);
  void noticed(Notice notice, const Contact& contact);

  /// Lets NPCs choose their walks. Nothing moves.
  void think();
  /// Brings every entity that senses, and then every one that responds, up to date with what now
  /// stands where.
  void sense_and_respond();

  void save(WorldState& state) const;
  void restore(const WorldState& state);

 private:
  struct Runners;

  /// Calls `visit(runner, entity, part)`, which may despawn it, for each of the entity's behaviours
  /// that has any of the flags. `all` is its own, or null.
  template <unsigned Flags>
  void while_alive(EntityId id, const ReadyMade* all, auto visit);
  void choose_walk(const Entity& npc, const ReadyMade& all);

  Kernel& kernel_;
  Walks& walks_;
  std::unique_ptr<Runners> runners_;
  bool any_thinks_ = false;
  bool any_senses_ = false;  ///< Or responds.
  std::vector<std::pair<EntityId, const ReadyMade*>> roll_;
  Channels channels_;
};

}  // namespace sidestep::sim
