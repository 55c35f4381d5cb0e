#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "tests/sim/world_board.hpp"

namespace sidestep::sim {

/// A small crowded world whose map, entities, actions and hooks all come from one seed. Its hooks
/// move, spawn and despawn things and change tiles. Two games with one seed stay the same for as
/// long as their engines agree.
class RandomGame : public Referee {
 public:
  struct Options {
    bool slopes_and_triggers = false;  ///< Which the reference engine lacks.
    bool solids_may_yield = false;     ///< Questions may let a solid into a solid.
  };

  RandomGame(std::uint64_t seed, Options options);

  [[nodiscard]] const TileMap& map() const { return map_; }
  [[nodiscard]] WorldBoard world_board() { return {map_, *this, heard_tiles_, heard_entities_}; }

  /// Spawns the first entities on the board, which must outlive the game's last turn.
  void start(Board& board);
  /// Takes one action. Returns its notices, its result, and the state that it left.
  std::string play_turn();

  /// Where the ledger's guarantees were broken.
  [[nodiscard]] const std::string& ledger_faults() const { return ledger_faults_; }
  /// Where a move made two solids overlap.
  [[nodiscard]] const std::string& solid_faults() const { return solid_faults_; }

  [[nodiscard]] bool answer(bool entering, int mover, const Piece& piece,
                            std::optional<Heading> heading, bool usual) const override;
  void hear(Notice notice, int mover, const Piece& piece) override;

 private:
  using Pairs = std::set<std::pair<int, Piece>>;

  bool one_in(int chances) { return random_.below(chances) == 0; }
  void make_kinds();
  void make_map();
  Cell any_cell();
  Offset any_offset();
  int any_entity();
  void spawn();
  void act(int entity);

  [[nodiscard]] bool is_heard(const Piece& piece) const;
  [[nodiscard]] bool is_always_heard(int entity, const Piece& piece) const;
  [[nodiscard]] Pairs overlapping(bool only_solids) const;
  void check_notice(Notice notice, int mover, const Piece& piece);
  void check_solids();

  Random random_;
  Options options_;
  TileMap map_;
  std::vector<bool> heard_tiles_;
  std::vector<bool> heard_entities_;
  Board* board_ = nullptr;
  std::vector<EntityKindId> kinds_;  ///< Of every entity that has been spawned.
  int calm_ = 0;                     ///< One notice in this many does something.
  int actions_left_ = 0;             ///< For this turn's hooks.
  std::uint64_t mood_ = 0;           ///< Bumps change it, and the answers to questions with it.

  std::string log_;
  Pairs announced_;
  Pairs stuck_solids_;
  bool placing_ = false;  ///< A spawn or a tile change may put one solid in another.
  std::string ledger_faults_;
  std::string solid_faults_;
};

}  // namespace sidestep::sim
