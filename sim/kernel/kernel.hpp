#pragma once

#include <functional>
#include <memory>

#include "sim/core/bodies.hpp"
#include "sim/kernel/entity_grid.hpp"
#include "sim/kernel/entity_table.hpp"
#include "sim/kernel/extras.hpp"
#include "sim/kernel/features.hpp"
#include "sim/kernel/geometry.hpp"
#include "sim/kernel/move_chain.hpp"
#include "sim/kernel/rulebook.hpp"

namespace sidestep::sim {

/// For the length of one move, these solid entities do not stop this mover.
struct PassThrough {
  EntityId mover;
  std::vector<EntityId> bodies;

  [[nodiscard]] bool lets(const Entity& entity, const Entity& other) const {
    return mover && mover == entity.id && std::ranges::find(bodies, other.id) != bodies.end();
  }
};

/// Entities, where they are, the moves that are under way and the notices that are owed. It knows
/// its map only as a `Geometry`, and the layers above it only as `Features`.
struct Kernel {
  /// `above` must outlive this. Its owner must then give it a `geometry` and a `world`.
  Kernel(std::shared_ptr<const Game> shared, std::uint64_t seed, Features& above);

  /// It must be alive, or in the notices of its despawning.
  [[nodiscard]] Entity& at(EntityId id) { return entities.at(id.slot); }
  [[nodiscard]] const Entity& at(EntityId id) const { return entities.at(id.slot); }
  [[nodiscard]] const KindRules& rules_of(const Entity& entity) const {
    return rules.of_entity(entity.spec.kind);
  }
  /// Null unless it is alive.
  [[nodiscard]] Entity* living(EntityId id) { return entities.alive(id) ? &at(id) : nullptr; }
  [[nodiscard]] const Entity* living(EntityId id) const {
    return entities.alive(id) ? &at(id) : nullptr;
  }
  /// Empty once the entity is gone.
  [[nodiscard]] const Extras& extras_of(EntityId id) const;

  // Where entities are. None of these tells the ledger.

  /// Files an entity in its container, or in its level's grid.
  void put_down(const Entity& entity);
  void lift(const Entity& entity);
  /// Moves an entity, and what it contains.
  void relocate(Entity& entity, const Position& to, EntityId container);
  /// Brings along what an entity contains, once it has moved. Gives the work that it counted.
  Work carry_contents(const Entity& entity) { return contained_ > 0 ? carry_all_in(entity) : 0; }
  [[nodiscard]] std::span<const EntityId> contents_of(const Entity& entity) const;
  [[nodiscard]] bool has_contents(const Entity& entity) const {
    return contained_ > 0 && !contents_of(entity).empty();
  }
  /// The entity itself, unless it is in a container.
  [[nodiscard]] const Entity& outermost(const Entity& entity) const;
  /// Calls `visit(entity, box)` for each whose box overlaps `area`, in an order that must not
  /// matter, and counts the work.
  template <class Visit>
  void for_each_near(const Box& area, LevelId level, Visit visit) const {
    grids[level].for_each_in(area, [&](std::uint32_t slot, const Box& box) {
      ++work;
      visit(entities.at(slot), box);
    });
  }
  /// The same with `visit(entity)`, for each whose box touches this one's. That includes itself.
  template <class Visit>
  void for_each_touching(const Entity& entity, Visit visit) const {
    for_each_near(grown(entity.box(), 1), entity.position.level,
                  [&](const Entity& other, const Box&) { visit(other); });
  }
  /// See `World::entities_in`.
  [[nodiscard]] std::vector<EntityId> entities_in(const Box& box, LevelId level) const;
  void sort_oldest_first(std::vector<EntityId>& ids) const {
    std::ranges::sort(ids, {}, [&](EntityId id) { return at(id).born; });
  }
  /// Empties the grids.
  void reset_grids();

  /// `World::despawn`, as part of a call that is under way.
  bool despawn(EntityId id);

  // Notices

  /// About what it would cost to record all that an entity on the map overlaps, and to settle it.
  /// A call that moves many at once adds these up, since it cannot stop once it is settling them.
  [[nodiscard]] Work work_of_overlaps(const Entity& entity) const;
  [[nodiscard]] Work work_of_tiles_under(const Entity& entity) const;

  /// Tells the ledger of a change in the truth. Whoever calls this must then settle the entity.
  void record(const Entity& entity, const Thing& thing, Ledger::Overlap change);

  /// `relocate`, telling the ledger of all that the entity leaves and meets. The caller settles it.
  void relocate_and_record(Entity& entity, const Position& to, EntityId container);

  /// Gives the entity's notices until the ledger agrees with the truth about it.
  void settle(EntityId id) {
    if (!ledger.is_settled(id)) give_notices(id);
  }

  /// Tells the thing's behaviour, then the mover's own, then the map or the `features`.
  void notify(Notice notice, const Contact& contact);

  /// For a notice that two are to hear: calls `tell_first()`, and tells `second` as an echo. So
  /// that one hears while it is still true, and before the mover's own behaviour does.
  void tell_in_turn(Notice notice, const Contact& contact, const std::function<void()>& tell_first,
                    Behaviour& second);

  [[nodiscard]] Behaviour* behaviour_of(const Thing& thing) const;

  /// Calls `tell(behaviour, contact)` for the thing's behaviour and then, if both parties are still
  /// there, for the mover's own.
  template <class Tell>
  void tell_both(const Contact& contact, Tell tell) {
    as_notice([&] {
      if (Behaviour* behaviour = behaviour_of(contact.thing)) tell(*behaviour, contact);
      const auto* other = std::get_if<EntityId>(&contact.thing);
      if (!entities.alive(contact.mover) || (other && !entities.find(*other))) return;
      Behaviour* own = rules_of(at(contact.mover)).as_mover;
      if (own) tell(*own, contact);
    });
  }

  /// Tells both, and then kills the mover if it is a character that neither has spared.
  void squish(const Contact& contact);

  /// Runs hooks, within the limits on what one notice may set off.
  template <class Hooks>
  void as_notice(Hooks hooks) {
    if (notice_depth_++ == 0) changes_ = 0;
    hooks();
    --notice_depth_;
  }

  [[nodiscard]] bool is_in_notice() const { return notice_depth_ > 0; }
  /// The innermost notice that is being given, if a mover has entered or bumped a tile.
  [[nodiscard]] const Contact* tile_contact() const { return tile_contact_; }
  /// Rises with each outermost move or change, so all that one sets off shares a number.
  [[nodiscard]] std::uint64_t cause() const { return cause_; }
  /// Rises whenever anything but a move's own steps may have changed what is where.
  [[nodiscard]] std::uint64_t revision() const { return revision_; }

  World* world = nullptr;  ///< Only for handing to hooks.
  std::shared_ptr<const Game> game;
  bool has_paces = false;  ///< Whether any kind of tile changes the speed of walking.
  Features& features;
  std::unique_ptr<Geometry> geometry;
  Rulebook rules;
  EntityTable entities;
  ExtrasTable extras;
  std::vector<EntityGrid> grids;  ///< By level.
  Ledger ledger;
  MoveChain chain;
  PassThrough pass_through;
  Random random;
  Refusals refusals;
  std::uint64_t ticks = 0;
  Turns turns;
  mutable Work work = 0;      ///< See `World::work_done`.
  Work work_of_despawns = 0;  ///< Since the latest move or change began, without their notices.

 private:
  friend class Change;

  /// A notice that the mover's own behaviour is still to hear. A mover hears after the thing does,
  /// and by then it must still be true; so a `Change` first gives the echoes that it could
  /// overtake.
  struct Echo {
    Notice notice = Notice::kBumped;
    Contact contact;
    Behaviour* listener = nullptr;  ///< Null once it has heard.
  };

  Work carry_all_in(const Entity& entity);
  void give_notices(EntityId id);
  void give_echoes_of(EntityId id, bool despawning);
  void give_echoes_of(const Tile& replaced);
  template <class IsDue>
  void give_echoes(IsDue is_due);

  std::size_t contained_ = 0;  ///< How many entities are in containers.
  std::uint64_t revision_ = 0;
  std::uint64_t cause_ = 0;
  int notice_depth_ = 0;
  int changes_ = 0;  ///< Under the outermost notice.
  const Contact* tile_contact_ = nullptr;
  std::vector<Echo> echoes_;  ///< Outermost first.
  /// Despawned so deep in other notices that their own must wait.
  std::vector<EntityId> late_despawns_;
};

}  // namespace sidestep::sim
