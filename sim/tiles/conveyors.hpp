#pragma once

#include <compare>
#include <cstdint>
#include <vector>

#include "sim/core/move.hpp"
#include "sim/game/game.hpp"
#include "sim/kernel/thing.hpp"

namespace sidestep::sim {

struct Kernel;

/// Runs the tiles that are `Conveyor`s.
class Conveyors {
 public:
  Conveyors(Kernel& kernel, const Game& game);

  /// Gives everything on a belt its push.
  void run();
  /// Whether a belt's push is under way, and would shove this off a belt that goes another way.
  [[nodiscard]] bool would_derail(const Entity& entity, Heading heading);

 private:
  struct Belt {
    Conveyor conveyor;
    std::int64_t cover = 0;  ///< How many of the rider's pixels are on it.
    std::size_t order = 0;
    bool fed = false;  ///< Another belt under the rider runs into its side.
  };
  struct Rider {
    Heading heading = Heading::kNorth;
    int behind = 0;  ///< Greater for those further back along the heading.
    std::uint64_t born = 0;
    EntityId id;
    friend constexpr auto operator<=>(const Rider&, const Rider&) = default;
  };

  /// Lists the belts under an entity: those that lead into a bend before those that lead out, and
  /// otherwise the one that most of it is on first.
  void find_belts(const Entity& entity);
  /// Whether a belt that is within the entity's reach has a hold on it.
  [[nodiscard]] bool grips(const Tile& tile, const Entity& entity, const Box& box) const;
  Belt& belt_for(const Conveyor& conveyor);
  [[nodiscard]] Conveyor choose_belt(const Entity& entity);
  void convey(EntityId id);
  Outcome carry(EntityId id, Offset by);
  /// In pixels: the least that the entity can move.
  [[nodiscard]] int least_step(const Entity& entity, Heading heading) const;

  Kernel& kernel_;
  bool any_ = false;
  bool pushing_ = false;
  std::vector<Belt> belts_;
  std::vector<Rider> riders_;
};

}  // namespace sidestep::sim
