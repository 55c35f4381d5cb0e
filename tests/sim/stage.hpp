#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "tests/sim/scene.hpp"

namespace sidestep::sim {

using Lines = std::vector<std::string>;

/// A game with one level for each map.
Game game_with(const std::vector<TileMap>& maps, const std::vector<EntityKind>& more_kinds = {});

/// Puts a cell in an area, which the game must then have.
void zone(TileMap& map, Cell cell, AreaId area);

/// As in "2,1", "2,1 on 1" for a level but the first, "e0", "inside e0" or "area 1".
std::string name_of(const World& world, const Thing& thing);

/// A behaviour made of two functions, either of which may be empty.
class Hooks : public Behaviour {
 public:
  /// `entering` is false for `may_exit` and `may_uncross`.
  std::function<bool(bool entering, const Question&)> ask;
  std::function<void(Notice, const Contact&)> hear;

  [[nodiscard]] bool may_enter(const World&, const Question& it) const override {
    return answer(true, it);
  }
  [[nodiscard]] bool may_cross(const World&, const Question& it) const override {
    return answer(true, it);
  }
  [[nodiscard]] bool may_exit(const World&, const Question& it) const override {
    return answer(false, it);
  }
  [[nodiscard]] bool may_uncross(const World&, const Question& it) const override {
    return answer(false, it);
  }
  void entered(World&, const Contact& contact) override { tell(Notice::kEntered, contact); }
  void exited(World&, const Contact& contact) override { tell(Notice::kExited, contact); }
  void crossed(World&, const Contact& contact) override { tell(Notice::kCrossed, contact); }
  void uncrossed(World&, const Contact& contact) override { tell(Notice::kUncrossed, contact); }
  void bumped(World&, const Contact& contact) override { tell(Notice::kBumped, contact); }

 private:
  [[nodiscard]] bool answer(bool entering, const Question& question) const {
    return question.usual_answer && (!ask || ask(entering, question));
  }
  void tell(Notice notice, const Contact& contact) const {
    if (hear) hear(notice, contact);
  }
};

/// One behaviour for every kind of tile, area and entity in the game.
Behaviours all_kinds(const Game& game, const std::shared_ptr<Behaviour>& behaviour);

/// A world that has no behaviours until it is told to listen.
class Stage {
 public:
  explicit Stage(const Game& game);
  explicit Stage(const TileMap& map) : Stage{game_with({map})} {}
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;

  /// Lists each notice that a thing gets, as in "entered 2,1"; and with `movers_too`, each that a
  /// mover gets, as in "e0 entered 2,1".
  void listen(bool movers_too = false);
  /// The notices since the last call that have `part` in them.
  Lines heard(const std::string& part = "");

  EntityId spawn(const EntitySpec& spec, Point at) { return world.spawn(spec, position_of(at)); }
  EntityId place(const std::string& kind, Point at);
  [[nodiscard]] const Entity& operator[](EntityId id) const { return *world.find(id); }
  [[nodiscard]] Point at(EntityId id) const { return pixel_of(world.find(id)->position); }
  void run(int ticks);

  World world;
  std::function<bool(bool entering, const Question&)> on_question;
  std::function<void(Notice, const Contact&)> on_notice;
  std::function<void(Notice, const Contact&)> on_own_notice;

 private:
  Lines lines_;
};

}  // namespace sidestep::sim
