#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <string>

#include "tests/sim/stage.hpp"

namespace sidestep::sim {

/// A small crowded world with every feature in it, whose game, actions and hooks all come from one
/// seed. It checks each notice against overlaps that it works out for itself.
class Fair {
 public:
  explicit Fair(std::uint64_t seed);
  Fair(const Fair&) = delete;
  Fair& operator=(const Fair&) = delete;

  [[nodiscard]] World& world() { return world_; }

  /// Takes one action. Returns its notices.
  std::string play_turn();
  /// Carries on in a new world that is restored from this one's state. False if it was refused.
  [[nodiscard]] bool restart();

  /// Where the ledger's guarantees were broken, or a move made two solids overlap.
  [[nodiscard]] const std::string& faults() const { return faults_; }

 private:
  using Pairs = std::set<std::string>;

  bool one_in(int chances) { return random_.below(chances) == 0; }
  EntityId any_entity();
  Position any_place(bool on_grid);
  Course any_course();
  void act(EntityId id);
  void move(EntityId id);
  void change(EntityId id);

  void hear(Notice notice, const Contact& contact, bool as_mover);
  [[nodiscard]] std::string pair_of(EntityId mover, const Thing& thing) const;
  void add_overlaps(const Entity& entity, bool only_solids, Pairs& pairs) const;
  [[nodiscard]] Pairs overlaps(bool only_solids) const;
  void check_solids();

  Random random_;
  std::shared_ptr<const Game> game_;
  Behaviours behaviours_;
  World world_;
  bool movers_listen_ = false;
  int calm_ = 0;          ///< One notice in this many does something.
  int actions_left_ = 0;  ///< For this turn's hooks.
  int placings_ = 0;      ///< Calls under way that ask nobody, and so may put one solid in another.

  std::string log_;
  std::string faults_;
  Pairs told_things_;
  Pairs told_movers_;  ///< Leaves out pairs of entities, whose notices go to whichever moved.
  int unechoed_ = 0;
  Pairs stuck_solids_;
};

/// Two levels with areas, shapes and every ready-made behaviour.
Game fair_game(Random& random);
/// Of any size, offset, boxes and layers.
EntitySpec any_spec(Random& random, EntityKindId kind);

}  // namespace sidestep::sim
