#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "sim/kernel/behaviour.hpp"

namespace sidestep::sim {

class CharacterHooks;
class ScriptedStates;
struct Game;

/// A world's behaviours. A kind that has none, being null or past the end, costs nothing.
struct Behaviours {
  using List = std::vector<std::shared_ptr<Behaviour>>;

  std::vector<List> tiles;  ///< By `LevelId`, and then by `TileKindId`.
  List entities;            ///< By `EntityKindId`. Also asked and told as containers.
  /// For the tiles beyond the map's edge. They refuse entry without asking it.
  std::shared_ptr<Behaviour> outside;
  List areas;  ///< By `AreaId`.
  /// By `LevelId`, and then by index. A line is asked `may_cross` by a box that would lie over it,
  /// unless it has only one side.
  std::vector<List> lines;
  std::vector<List> sectors;
  /// By `EntityKindId`: these get each notice whose mover is of that kind, and no questions.
  /// They get it after the thing has; or, if the thing's hook is about to make the notice untrue
  /// by moving or removing either party, just before it does.
  List movers;
  std::shared_ptr<CharacterHooks> characters;  ///< See sim/characters/controls.hpp.
  /// For Sidestep's own code: those of a predicted script. While this is set, even to none, each
  /// client is sent its player's velocity, whether or not any built-in state needs it.
  std::shared_ptr<const ScriptedStates> scripted_states;

  /// Each gives `behaviour` to all of the game's kinds that have the name, and says if there were
  /// any.
  bool set_tiles(const Game& game, std::string_view name,
                 const std::shared_ptr<Behaviour>& behaviour);
  bool set_entities(const Game& game, std::string_view name,
                    const std::shared_ptr<Behaviour>& behaviour);
  bool set_areas(const Game& game, std::string_view name,
                 const std::shared_ptr<Behaviour>& behaviour);
  bool set_movers(const Game& game, std::string_view name,
                  const std::shared_ptr<Behaviour>& behaviour);
};

}  // namespace sidestep::sim
