#pragma once

#include <span>
#include <vector>

#include "sim/game/body_limits.hpp"
#include "sim/sectors/room/coordinates.hpp"
#include "sim/sectors/room/sector_geometry.hpp"

namespace sidestep::sim {

inline Fixed radius_of(const EntitySpec& spec) { return {spec.size.width * Fixed::kOne / 2}; }

inline sectors::Body sector_body(const Entity& entity) {
  return {map_centre(entity.spec, entity.position), entity.position.elevation,
          radius_of(entity.spec), Fixed::from_pixels(entity.spec.depth), entity.id};
}

/// Asks the map's geometry about one entity, by the room's rules of who blocks whom. It moves
/// nothing. Each answer lasts until the next question, and may be read after notices; but no
/// question may be asked once the world has changed.
class Probe : private sectors::Bodies {
 public:
  enum class Sees : std::uint8_t { kWalls, kWallsAndBodies };

  /// `mover` need not be in the world.
  Probe(const Kernel& kernel, const Entity& mover, Sees sees, Gait gait = Gait::kWalk);
  Probe(const Probe&) = delete;
  Probe& operator=(const Probe&) = delete;
  ~Probe() override;

  [[nodiscard]] const sectors::Body& body() const { return body_; }
  [[nodiscard]] sectors::MoveOptions& options() { return options_; }
  [[nodiscard]] ProbeScratch& scratch() { return scratch_; }

  const sectors::Place& here();
  const sectors::Attempt& try_by(sectors::Vec by);
  /// With `along_walls` off, it goes all the way or nowhere.
  const sectors::Slide& slide(sectors::Vec by, bool along_walls);

  /// The elevation nearest to `z` at which the mover fits there, if it fits at all. Bodies count
  /// even if the mover is inside them now.
  [[nodiscard]] std::optional<Fixed> fit_at(sectors::Vec centre, Fixed z);
  /// The floor that it would end on, if it could walk straight from one point to the other.
  [[nodiscard]] std::optional<Fixed> walk(sectors::Vec from, Fixed z, sectors::Vec to);
  /// How many places it has looked at.
  [[nodiscard]] int work() const { return work_; }

 private:
  void gather(const sectors::Extent& area, std::vector<sectors::Body>& found) const override;
  [[nodiscard]] bool line_blocks(sectors::LineId id) const;
  [[nodiscard]] bool body_blocks(const sectors::Body& body) const;
  [[nodiscard]] bool is_let_through(const Behaviour* behaviour, const Thing& thing,
                                    bool usual) const;
  void aim_at(sectors::Vec centre);

  const Kernel& kernel_;
  const Entity& mover_;
  Gait gait_;
  sectors::Body body_;
  sectors::Space space_;
  sectors::MoveOptions options_;
  ProbeScratch& scratch_;
  sectors::Vec aim_;       ///< Where the question in hand would take it.
  bool arriving_ = false;  ///< It is not coming from where it is.
  int work_ = 0;
};

/// Lower than every floor.
inline constexpr Fixed kBelowAllFloors = -kHighestPlane;

/// Into how many pieces a move must be cut for each to be shorter than the radius. Then no line
/// can be passed without being under the box at the end of a piece.
[[nodiscard]] std::int64_t pieces_in(sectors::Vec by, Fixed radius);
/// They add up to `by` exactly.
[[nodiscard]] sectors::Vec piece_of(sectors::Vec by, std::int64_t index, std::int64_t count);

/// Nothing would bring down a mover that neither falls nor is a character. So on the floor it keeps
/// to the floor, and shuns ledges.
[[nodiscard]] inline bool keeps_to_floor(const Kernel& kernel, const Entity& mover) {
  return !mover.spec.falls && !kernel.game->tuning_of(mover.spec.kind);
}

/// Whether two squares overlap, to the fraction of a pixel.
[[nodiscard]] bool share_ground(const sectors::Body& a, const sectors::Body& b);

/// Whether one cannot pass over the other.
[[nodiscard]] inline bool is_endless_pair(const Game& game, const EntitySpec& a,
                                          const EntitySpec& b) {
  return game.tall_bodies || a.depth == 0 || b.depth == 0;
}

/// A box of whole pixels that overlaps that of every entity whose square overlaps the area.
[[nodiscard]] Box pixels_around(const sectors::Extent& area);

/// Replaces `met` with what the entity would overlap or be in, were it there.
void list_met(const Kernel& kernel, const Entity& entity, const Position& at, EntityId container,
              std::vector<Met>& met);

/// Whether a list that `list_met` made has the thing.
[[nodiscard]] bool is_among(const Kernel& kernel, std::span<const Met> met, const Thing& thing);

/// Where `visitor` is, or else the nearest place beside that at which it fits, on the floor. That
/// is never beyond a wall, a fence or a shut door, and is down a drop only if no other will do.
[[nodiscard]] std::optional<Position> fit_near(const Kernel& kernel, const Entity& visitor,
                                               Probe::Sees sees);

}  // namespace sidestep::sim
