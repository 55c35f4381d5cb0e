#pragma once

#include "sim/game/game.hpp"
#include "sim/kernel/behaviour.hpp"

namespace sidestep::sim {

class CharacterHooks;
class ScriptedStates;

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
  bool is_platform = false;
  bool is_fixture = false;   ///< It is built in, whatever its spec says.
  bool hears_named = false;  ///< Something listens when it meets a kind that `is_named`.
  bool is_named = false;     ///< It is the player, or some pickup or the like waits for it.

  [[nodiscard]] bool hears_as_mover(Notice notice) const {
    return (mover_hears >> static_cast<unsigned>(notice) & 1) != 0;
  }
  /// Whether it listens for the tiles, areas and containers that it enters and exits.
  [[nodiscard]] bool hears_ground() const {
    return hears_as_mover(Notice::kEntered) || hears_as_mover(Notice::kExited);
  }
  /// Whether something listens when it and one of that kind meet or part, whichever of them moves.
  [[nodiscard]] bool is_heard_with(const KindRules& other) const {
    return hears_crossing || other.hears_crossing || (hears_named && other.is_named) ||
           (is_named && other.hears_named);
  }
  /// Whether it can refuse a mover that it does not block.
  [[nodiscard]] bool may_refuse() const { return behaviour || (no_entry.bits | no_exit.bits) != 0; }
};

/// Who is asked and told about each thing. The world fills it in, from its `Behaviours` and its
/// game's ready-made ones.
struct Rulebook {
  using List = std::vector<std::shared_ptr<Behaviour>>;

  [[nodiscard]] const KindRules& of_entity(EntityKindId kind) const {
    return kind < kinds.size() ? kinds[kind] : kPlain;
  }

  [[nodiscard]] Behaviour* of_tile(const Tile& tile) const {
    if (!any_tile) return nullptr;
    return tile.kind == kOutside ? outside.get() : pick(tiles[tile.level], tile.kind);
  }

  [[nodiscard]] Behaviour* of_area(AreaId area) const { return pick(areas, area); }

  [[nodiscard]] Behaviour* of_line(Line line) const {
    return line.level < lines.size() ? pick(lines[line.level], line.index) : nullptr;
  }
  [[nodiscard]] Behaviour* of_sector(Sector sector) const {
    return sector.level < sectors.size() ? pick(sectors[sector.level], sector.index) : nullptr;
  }

  static Behaviour* pick(const List& list, std::size_t index) {
    return index < list.size() ? list[index].get() : nullptr;
  }

  static constexpr KindRules kPlain{};

  std::vector<KindRules> kinds;
  std::vector<List> tiles;  ///< One for each level, if `any_tile`.
  std::shared_ptr<Behaviour> outside;
  List areas;
  std::vector<List> lines;
  std::vector<List> sectors;
  List entities;  ///< These two keep alive what `kinds` points to.
  List movers;
  std::shared_ptr<CharacterHooks> characters;
  std::shared_ptr<const ScriptedStates> scripted_states;
  bool any_tile = false;
  bool any_area = false;
};

}  // namespace sidestep::sim
