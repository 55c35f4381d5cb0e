#pragma once

#include <compare>
#include <cstdint>
#include <vector>

#include "sim/game/game.hpp"

namespace sidestep::sim {

struct Engine;

/// Runs the tiles that are `Conveyor`s.
class Conveyors {
 public:
  Conveyors(Engine& engine, const Game& game);

  /// Gives everything on a belt its push.
  void run();
  void convey(EntityId id);

 private:
  struct Belt {
    Conveyor conveyor;
    std::int64_t cover = 0;  ///< How many of the rider's pixels are on it.
    std::size_t order = 0;
  };
  struct Rider {
    Heading heading = Heading::kNorth;
    int behind = 0;  ///< Greater for those further back along the heading.
    std::uint64_t born = 0;
    EntityId id;
    friend constexpr auto operator<=>(const Rider&, const Rider&) = default;
  };

  /// Lists the belts under an entity, with the one that most of it is on first.
  void find_belts(const Entity& entity);
  [[nodiscard]] Conveyor choose_belt(const Entity& entity);
  /// In pixels: the least that the entity can move.
  [[nodiscard]] int least_step(const Entity& entity, Heading heading) const;

  Engine& engine_;
  bool any_ = false;
  std::vector<Belt> belts_;
  std::vector<Rider> riders_;
};

}  // namespace sidestep::sim
