#pragma once

#include <cstdint>
#include <vector>

#include "sim/game/game.hpp"
#include "sim/world/behaviour.hpp"

namespace sidestep::sim {

/// What a move needs to know of a kind of entity, worked out once.
struct KindRules {
  Behaviour* behaviour = nullptr;
  Behaviour* as_mover = nullptr;
  const ReadyMade* ready_made = nullptr;  ///< Null if it has none.
  HeadingSet no_entry;
  HeadingSet no_exit;
  std::uint8_t mover_hears = 0;  ///< One bit for each `Notice`.
  bool hears_crossing = false;   ///< Something listens when it and any other entity meet or part.
  bool feels_bumps = false;      ///< Something listens when it is bumped.
  bool no_way_round = false;
  bool is_pickup = false;
  bool takes_pickups = false;  ///< Of some kind or other.

  [[nodiscard]] bool hears_as_mover(Notice notice) const {
    return (mover_hears >> static_cast<unsigned>(notice) & 1) != 0;
  }
  /// Whether it listens for the tiles, areas and containers that it enters and exits.
  [[nodiscard]] bool hears_ground() const {
    return hears_as_mover(Notice::kEntered) || hears_as_mover(Notice::kExited);
  }
  /// Whether something listens when it and one of that kind meet or part, whichever of them moves.
  [[nodiscard]] bool is_heard_with(const KindRules& other) const {
    return hears_crossing || other.hears_crossing || (is_pickup && other.takes_pickups) ||
           (takes_pickups && other.is_pickup);
  }
  /// Whether it can refuse a mover that it does not block.
  [[nodiscard]] bool may_refuse() const { return behaviour || (no_entry.bits | no_exit.bits) != 0; }
};

/// A world's behaviours, with its game's ready-made ones.
class Rulebook {
 public:
  /// `game` must outlive this.
  Rulebook(const Game& game, Behaviours behaviours);

  [[nodiscard]] const KindRules& of_entity(EntityKindId kind) const {
    return kind < kinds_.size() ? kinds_[kind] : kPlain;
  }

  [[nodiscard]] Behaviour* of_tile(const Tile& tile) const {
    if (!any_tile_) return nullptr;
    if (tile.kind == kOutside) return behaviours_.outside.get();
    return pick(behaviours_.tiles[tile.level], tile.kind);
  }

  [[nodiscard]] Behaviour* of_area(AreaId area) const { return pick(behaviours_.areas, area); }

  [[nodiscard]] Behaviour* of_line(Line line) const {
    return pick(behaviours_.lines, line.level, line.index);
  }
  [[nodiscard]] Behaviour* of_sector(Sector sector) const {
    return pick(behaviours_.sectors, sector.level, sector.index);
  }

  [[nodiscard]] CharacterHooks* of_characters() const { return behaviours_.characters.get(); }

  [[nodiscard]] bool any_platform() const { return any_platform_; }
  [[nodiscard]] bool any_sector() const { return !behaviours_.sectors.empty(); }
  [[nodiscard]] bool any_area() const { return any_area_; }
  [[nodiscard]] bool any_npc() const { return any_npc_; }
  [[nodiscard]] bool any_plate_or_door() const { return any_plate_or_door_; }

 private:
  static constexpr KindRules kPlain{};

  static Behaviour* pick(const Behaviours::List& list, std::size_t index) {
    return index < list.size() ? list[index].get() : nullptr;
  }

  static Behaviour* pick(const std::vector<Behaviours::List>& lists, LevelId level,
                         std::size_t index) {
    return level < lists.size() ? pick(lists[level], index) : nullptr;
  }

  void add_ready_made(KindRules& rules, const ReadyMade& ready_made);

  Behaviours behaviours_;
  std::vector<KindRules> kinds_;
  bool any_tile_ = false;
  bool any_area_ = false;
  bool any_platform_ = false;
  bool any_npc_ = false;
  bool any_plate_or_door_ = false;
};

}  // namespace sidestep::sim
