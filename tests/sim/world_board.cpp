#include "tests/sim/world_board.hpp"

#include "sim/world/world_state.hpp"

namespace sidestep::sim {
namespace {

class RefereeBehaviour : public Behaviour {
 public:
  explicit RefereeBehaviour(Referee& referee) : referee_{referee} {}

  [[nodiscard]] bool may_enter(const World& world, const Question& question) const override {
    return answer(true, world, question);
  }
  [[nodiscard]] bool may_cross(const World& world, const Question& question) const override {
    return answer(true, world, question);
  }
  [[nodiscard]] bool may_exit(const World& world, const Question& question) const override {
    return answer(false, world, question);
  }
  [[nodiscard]] bool may_uncross(const World& world, const Question& question) const override {
    return answer(false, world, question);
  }
  void entered(World& world, const Contact& met) override { hear(Notice::kEntered, world, met); }
  void exited(World& world, const Contact& met) override { hear(Notice::kExited, world, met); }
  void crossed(World& world, const Contact& met) override { hear(Notice::kCrossed, world, met); }
  void uncrossed(World& world, const Contact& met) override {
    hear(Notice::kUncrossed, world, met);
  }
  void bumped(World& world, const Contact& met) override { hear(Notice::kBumped, world, met); }

 private:
  static Piece piece_of(const World& world, const Thing& thing) {
    if (const auto* tile = std::get_if<Tile>(&thing)) {
      return {-1, tile->cell.row, tile->cell.column, tile->kind};
    }
    return {static_cast<int>(world.find(std::get<EntityId>(thing))->born)};
  }

  [[nodiscard]] bool answer(bool entering, const World& world, const Question& question) const {
    return referee_.answer(entering, piece_of(world, question.mover).entity,
                           piece_of(world, question.thing), question.heading,
                           question.usual_answer);
  }

  void hear(Notice notice, const World& world, const Contact& contact) {
    referee_.hear(notice, piece_of(world, contact.mover).entity, piece_of(world, contact.thing));
  }

  Referee& referee_;
};

Behaviours referee_behaviours(Referee& referee, const std::vector<bool>& heard_tiles,
                              const std::vector<bool>& heard_entities) {
  const auto behaviour = std::make_shared<RefereeBehaviour>(referee);
  Behaviours all{.tiles = {{}}};
  for (const bool heard : heard_tiles) all.tiles[0].push_back(heard ? behaviour : nullptr);
  for (const bool heard : heard_entities) all.entities.push_back(heard ? behaviour : nullptr);
  all.outside = all.tiles[0].back();
  all.tiles[0].pop_back();
  return all;
}

}  // namespace

WorldBoard::WorldBoard(const TileMap& map, Referee& referee, const std::vector<bool>& heard_tiles,
                       const std::vector<bool>& heard_entities)
    : map_{std::make_shared<TileMap>(map)},
      behaviours_{referee_behaviours(referee, heard_tiles, heard_entities)},
      world_{map_, 1, behaviours_} {}

void WorldBoard::spawn(const EntitySpec& spec, Point at) { world_.spawn(spec, position_of(at)); }

std::vector<Entity> WorldBoard::entities() const {
  std::vector<Entity> living;
  for (const Entity& entity : world_.entities()) living.push_back(entity);
  return living;
}

bool WorldBoard::restart() {
  const WorldState state = world_.save();
  world_ = World{map_, 2, behaviours_};
  return world_.restore(state);
}

EntityId WorldBoard::id_of(int entity) const {
  for (const Entity& candidate : world_.entities()) {
    if (static_cast<int>(candidate.born) == entity) return candidate.id;
  }
  return {};
}

}  // namespace sidestep::sim
