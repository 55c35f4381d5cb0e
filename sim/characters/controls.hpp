#pragma once

#include "sim/characters/appearance.hpp"
#include "sim/characters/cooldowns.hpp"
#include "sim/core/intent.hpp"
#include "sim/core/move.hpp"

namespace sidestep::sim {

/// A direction on the map, of any length. y is south, which in side view is down.
struct Way {
  std::int8_t x = 0;
  std::int8_t y = 0;
  friend constexpr bool operator==(Way, Way) = default;
};

enum class HitOutcome : std::uint8_t {
  kLanded,
  kBlocked,
  kDodged,
  kRefused,  ///< The target is gone or dead, a hook said no, or hits were nested too deep.
};

/// A blow on its way to a target. The target's state, and then a hook, may change any of what it
/// does.
struct Hit {
  EntityId attacker;  ///< Null for a hazard.
  EntityId target;
  std::string_view ability;  ///< The attacker's state, if any. The text must outlive the tick.
  Way way;                   ///< In which it travels. If none, from the attacker to the target.
  bool ranged = false;       ///< By a projectile.

  HitOutcome outcome = HitOutcome::kLanded;
  int damage = 0;
  Velocity knockback;  ///< It fades over the stun.
  Ticks stun_ticks = 0;
  Ticks attacker_stun_ticks = 0;
  bool killed = false;  ///< Known once it is applied.
  friend constexpr bool operator==(const Hit&, const Hit&) = default;
};

// Reading and ruling characters from outside. Every call is safe from a notice or a hook, clamps
// wild numbers, and gives false or nothing unless the id is a living entity's that is a character.
// Speeds are in pixels a tick. In side view, `y` is taken as a downward `up`.

/// How many hits, deaths and respawns may be under way at once, each from a hook of the last.
inline constexpr int kMaxHitDepth = 16;

/// Takes the place of the move state, and of an action's own movement.
struct MoveOverride {
  Velocity velocity;
  Ticks ticks = 0;     ///< 0 is until it is released.
  bool falls = false;  ///< If so, `velocity.up` is only where gravity starts from.
  friend constexpr bool operator==(const MoveOverride&, const MoveOverride&) = default;
};

/// The rest of what there is to know, beside `appearance_of` and `World::sense`.
struct Condition {
  Velocity velocity;
  Intent intent;
  bool move_overridden = false;
  bool actions_overridden = false;
  Cooldowns cooldowns;
};

[[nodiscard]] bool is_character(const World& world, EntityId id);
[[nodiscard]] std::optional<Condition> condition_of(const World& world, EntityId id);

/// Drives an NPC. It stays until it is replaced, and presses come from changes in its buttons.
bool set_intent(World& world, EntityId id, const Intent& intent);
/// A spring or a shove: the states carry on from it. One with no acceleration forgets it at once.
bool set_velocity(World& world, EntityId id, Velocity velocity);

bool override_move(World& world, EntityId id, const MoveOverride& with);
bool release_move(World& world, EntityId id);
/// Ends any action but a stun, and lets none begin. 0 ticks is until it is released.
bool override_actions(World& world, EntityId id, Ticks ticks);
bool release_actions(World& world, EntityId id);
/// Starts a move state or an action state by name, as if it had begun by itself. It lasts as long
/// as its handler says. False if there is none of that name.
bool enter_state(World& world, EntityId id, std::string_view name);
/// Interrupts its action. A longer stun that is under way stays.
bool stun(World& world, EntityId id, Ticks ticks);
/// The ability cannot begin in the next `ticks`. 0 makes it ready.
bool set_cooldown(World& world, EntityId id, Ability ability, Ticks ticks);

/// Puts a hit to the target's state, then to the hooks, and applies what is left of it. One with no
/// attacker, from a tile's notice to its mover, is refused if another tile of that name has hit the
/// mover in the same move.
HitOutcome deal_hit(World& world, const Hit& hit);
/// At most its `max_health`. 0 kills it; more brings the dead back to life where they lie.
bool set_health(World& world, EntityId id, int health, EntityId killer = {});
/// At least 1. Its health is held to it, but does not rise with it.
bool set_max_health(World& world, EntityId id, int max_health);
/// Makes it as new but for its `max_health`, and moves it to a free place: near a spawn point of
/// the start level for a player, and of its own level for anyone else. With none free, it stays
/// where it is.
bool respawn(World& world, EntityId id);

/// From now on the world keeps where every entity has been, for `Ray::as_seen`. That is saved with
/// it. A game in which some kind can shoot does so anyway.
void keep_trails(World& world);

enum class StateTrack : std::uint8_t { kMove, kAction };

/// `Behaviours::characters`. Hooks may do anything to the world, and must not throw.
class CharacterHooks {
 public:
  virtual ~CharacterHooks() = default;

  /// The target's state has had its say, and nothing is applied yet. It may edit what the hit does,
  /// or give false to refuse it. The target may be any entity, such as a crate or a switch.
  virtual bool hit(World&, Hit&) { return true; }
  /// The hit has been applied, or has missed.
  virtual void struck(World&, const Hit&) {}
  /// Gives whether the usual should follow: after its `respawn_time` a player respawns, and anyone
  /// else is despawned. If not, it lies there until `respawn` or `set_health`.
  virtual bool died(World&, EntityId /*self*/, EntityId /*killer*/) { return true; }
  virtual void respawned(World&, EntityId /*self*/) {}
  /// Once a tick at most for each track, after the moves and hits, oldest entity first.
  virtual void state_changed(World&, EntityId /*self*/, StateTrack, std::string_view /*from*/,
                             std::string_view /*to*/) {}
};

}  // namespace sidestep::sim
