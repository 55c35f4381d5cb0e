#pragma once

#include <cstdint>
#include <optional>

#include "sim/kernel/thing.hpp"

namespace sidestep::sim {

class World;

/// A step or a jump that has not happened yet, and may never happen.
struct Question {
  EntityId mover;
  Thing thing;
  Box from;  ///< When the engine looks ahead, this is not where the mover is now.
  Box to;
  std::optional<Heading> heading;  ///< A jump has none.
  bool usual_answer = true;        ///< What solidity and the map's one-way rules say.
};

/// The first four are in the order in which an entity is settled.
enum class Notice : std::uint8_t { kExited, kUncrossed, kEntered, kCrossed, kBumped };

struct Contact {
  EntityId mover;
  Thing thing;
  std::optional<Heading> heading;  ///< Only for a bump: that of the step, unless it was a jump.
};

/// What a kind of tile, area or entity does when a mover meets one. Tiles, areas, sectors and
/// containers are entered and exited; entities are crossed and uncrossed; lines are crossed. Called
/// on the world's thread, before any ready-made behaviour of the same kind. Nothing here may throw.
class Behaviour {
 public:
  virtual ~Behaviour() = default;

  /// Questions only read. They may be asked ahead of time, and more than once.
  [[nodiscard]] virtual bool may_enter(const World&, const Question& question) const {
    return question.usual_answer;
  }
  [[nodiscard]] virtual bool may_exit(const World&, const Question& question) const {
    return question.usual_answer;
  }
  [[nodiscard]] virtual bool may_cross(const World&, const Question& question) const {
    return question.usual_answer;
  }
  [[nodiscard]] virtual bool may_uncross(const World&, const Question& question) const {
    return question.usual_answer;
  }

  /// Notices run in the middle of a move, and may do anything. Moving `Contact::mover` cancels
  /// that move.
  virtual void entered(World&, const Contact&) {}
  virtual void exited(World&, const Contact&) {}
  virtual void crossed(World&, const Contact&) {}
  virtual void uncrossed(World&, const Contact&) {}
  virtual void bumped(World&, const Contact&) {}

  /// `Contact::mover` has taken this `Pickup`, which is about to be despawned.
  virtual void picked_up(World&, const Contact&) {}
  /// The walk that `World::walk` started has brought this entity to its place, and has ended.
  virtual void arrived(World&, EntityId /*self*/) {}
  /// This `Plate` was pressed or released, or this `Door` opened or shut.
  virtual void switched(World&, EntityId /*self*/, bool /*on*/) {}

  /// `Contact::mover` has used this line or entity, or shot this line. A line hears first, and then
  /// does what its special says.
  virtual void used(World&, const Contact&) {}
  virtual void shot(World&, const Contact&) {}
  /// `Contact::mover` has set off this line, which is a way out of the level.
  virtual void exit_reached(World&, const Contact&, bool /*secret*/) {}

  /// `Contact::mover` is caught between a wall and `Contact::thing`, or that has teleported onto
  /// it. The thing hears first, and then the victim's own. False from either spares it from harm.
  virtual bool squished(World&, const Contact&) { return true; }

  /// Asked once, of those in `Behaviours::movers`; and about crossing, of those in `entities`. A
  /// mover that hears only of bumps is as fast in the open as one that hears nothing.
  [[nodiscard]] virtual bool hears(Notice) const { return true; }
};

}  // namespace sidestep::sim
