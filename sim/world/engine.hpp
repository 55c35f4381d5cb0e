#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "sim/tiles/tile_geometry.hpp"
#include "sim/world/bodies.hpp"
#include "sim/world/entity_grid.hpp"
#include "sim/world/extras.hpp"
#include "sim/world/geometry.hpp"
#include "sim/world/ledger.hpp"
#include "sim/world/move_chain.hpp"
#include "sim/world/rulebook.hpp"
#include "sim/world/work.hpp"
#include "sim/world/world.hpp"

namespace sidestep::sim {

class SectorGeometry;

/// The inside of a `World`.
struct Engine {
  Engine(World& owner, std::shared_ptr<const Game> shared, std::uint64_t seed, Behaviours hooks);
  ~Engine();

  // Where entities are. None of these tells the ledger.

  /// Files an entity in its container, or in its level's grid.
  void put_down(const Entity& entity);
  void lift(const Entity& entity);
  /// Moves an entity, and what it contains.
  void relocate(Entity& entity, const Position& to, EntityId container);
  /// Brings along what an entity contains, once it has moved. Gives the work that it counted.
  Work carry_contents(const Entity& entity);
  [[nodiscard]] std::span<const EntityId> contents_of(const Entity& entity) const;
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

  /// Gives the entity's notices until the ledger agrees with the truth about it.
  void settle(EntityId id) {
    if (!ledger.is_settled(id)) give_notices(id);
  }

  /// Tells the thing's behaviour, then the mover's own, then the ready-made ones.
  void notify(Notice notice, const Contact& contact);

  [[nodiscard]] Behaviour* behaviour_of(const Thing& thing) const;

  /// Calls `tell(behaviour, contact)` for the thing's behaviour and then, if both parties are still
  /// there, for the mover's own.
  template <class Tell>
  void tell_both(const Contact& contact, Tell tell) {
    as_notice([&] {
      if (Behaviour* behaviour = behaviour_of(contact.thing)) tell(*behaviour, contact);
      const auto* other = std::get_if<EntityId>(&contact.thing);
      if (!entities.alive(contact.mover) || (other && !entities.find(*other))) return;
      Behaviour* own = rules.of_entity(entities.at(contact.mover.slot).spec.kind).as_mover;
      if (own) tell(*own, contact);
    });
  }

  /// Tells both, and then kills the mover if it is a character that neither has spared.
  void squish(const Contact& contact);

  /// Runs hooks, within the limits on what one notice may set off.
  template <class Hooks>
  void as_notice(Hooks hooks) {
    if (notice_depth++ == 0) changes_ = 0;
    hooks();
    --notice_depth;
  }

  /// A mover hears a notice after the thing does, and by then it must still be true. So before a
  /// hook may make a change, movers are given the notices that it could overtake.
  void before_moving(EntityId id) {
    if (!echoes_.empty()) give_echoes_of(id, false);
  }
  void before_despawning(EntityId id) { give_echoes_of(id, true); }
  void before_replacing(Cell cell, LevelId level);

  /// Counts a spawn, a resize or a tile change against the limits, and says whether it may go
  /// ahead.
  [[nodiscard]] bool admit_change();

  World* world;  ///< What hooks are handed.
  std::shared_ptr<const Game> game;
  Rulebook rules;
  EntityTable entities;
  ExtrasTable extras;
  std::vector<EntityGrid> grids;  ///< By level.
  Ledger ledger;
  MoveChain chain;
  TileGeometry tiles;  ///< Over a sector level it is blank, and only counts distances in tiles.
  std::unique_ptr<SectorGeometry> sectors;  ///< Null in any other kind of world.
  Geometry& geometry;                       ///< Whichever of those two the entities move on.
  std::unique_ptr<Cast> cast;
  Random random;
  Refusals refusals;
  std::uint64_t ticks = 0;
  Table room_data;
  Table host_data;

  /// Rises whenever anything but a move's own steps may have changed what is where.
  std::uint64_t revision = 0;
  int notice_depth = 0;
  /// Despawned so deep in other notices that their own must wait.
  std::vector<EntityId> late_despawns;
  std::size_t contained = 0;  ///< How many entities are in containers.

  std::optional<std::vector<TracedMove>> trace;  ///< Only while moves are being traced.

  mutable Work work = 0;      ///< See `World::work_done`.
  Work work_before_move = 0;  ///< When the outermost move began.
  Work work_of_despawns = 0;  ///< Since the latest move or change began, without their notices.
  Turns turns;
  /// The innermost notice that is being given, if a mover has entered or bumped a tile.
  const Contact* tile_contact = nullptr;
  /// Those from which a mover has been hit, since the outermost move or change began.
  std::vector<Contact> hazards_met;

  bool any_walks = false;  ///< Only false if there are none.
  std::uint64_t next_pathfinder = 0;
  std::uint64_t work_ordered = 0;  ///< See `World::work_ordered`.
  Route step_route;                ///< For a step that is part of no walk.
  /// For the part of a tick that is running: whom it is to visit, and the channels that are on.
  std::vector<EntityId> roll;
  std::vector<std::string_view> channels;

 private:
  /// A notice that the mover's own behaviour is still to hear.
  struct Echo {
    Notice notice = Notice::kBumped;
    Contact contact;
    Behaviour* listener = nullptr;  ///< Null once it has heard.
  };

  void give_notices(EntityId id);
  void give_echoes_of(EntityId id, bool despawning);
  template <class IsDue>
  void give_echoes(IsDue is_due);

  int changes_ = 0;
  std::vector<Echo> echoes_;  ///< Outermost first.
};

}  // namespace sidestep::sim
