#include "tests/sim/scene.hpp"

#include <array>

namespace sidestep::sim {
namespace {

class SceneListener : public Behaviour {
 public:
  explicit SceneListener(Scene& scene) : scene_{scene} {}

  void entered(World&, const Contact& contact) override { list(Notice::kEntered, contact); }
  void exited(World&, const Contact& contact) override { list(Notice::kExited, contact); }
  void crossed(World&, const Contact& contact) override { list(Notice::kCrossed, contact); }
  void uncrossed(World&, const Contact& contact) override { list(Notice::kUncrossed, contact); }
  void bumped(World&, const Contact& contact) override { list(Notice::kBumped, contact); }

 private:
  void list(Notice notice, const Contact& contact) {
    constexpr std::array kVerbs{"exited ", "uncrossed ", "entered ", "crossed ", "bumped "};
    std::string line = kVerbs[static_cast<std::size_t>(notice)];
    if (const auto* tile = std::get_if<Tile>(&contact.thing)) {
      line += std::to_string(tile->cell.column) + "," + std::to_string(tile->cell.row);
    } else {
      line += "e" + std::to_string(scene_.world.find(std::get<EntityId>(contact.thing))->born);
    }
    scene_.heard.push_back(line);
    if (scene_.on_notice) scene_.on_notice(notice, contact);
  }

  Scene& scene_;
};

Behaviours listen_to_all(Scene& scene, const TileMap& map) {
  const std::shared_ptr<Behaviour> listener = std::make_shared<SceneListener>(scene);
  return {{std::vector(map.kinds.size(), listener)}, {listener}, listener};
}

TileMap blank_map(Size tile, int columns, int rows) {
  return {.tile = tile,
          .columns = columns,
          .rows = rows,
          .kinds = {{}, {.solid = true}},
          .cells = std::vector<TileKindId>(static_cast<std::size_t>(columns) * rows)};
}

}  // namespace

TileMap open_map(std::initializer_list<Cell> walls) {
  TileMap map = blank_map({32, 32}, 32, 32);
  map.first = {-8, -8};
  for (const Cell wall : walls) map.cells[map.index_of(wall)] = kWall;
  return map;
}

TileMap drawn_map(const std::vector<std::string>& rows, const std::map<char, TileKind>& legend) {
  TileMap map =
      blank_map({32, 32}, static_cast<int>(rows[0].size()), static_cast<int>(rows.size()));
  std::string characters = ".#";
  for (const auto& [character, kind] : legend) {
    characters += character;
    map.kinds.push_back(kind);
  }
  map.cells.clear();
  for (const std::string& row : rows) {
    for (const char cell : row) map.cells.push_back(static_cast<TileKindId>(characters.find(cell)));
  }
  return map;
}

TileKindId paint(TileMap& map, Cell cell, const TileKind& kind) {
  map.kinds.push_back(kind);
  return map.cells[map.index_of(cell)] = static_cast<TileKindId>(map.kinds.size() - 1);
}

TileMap carved_map(Size tile, int cells, const std::function<bool(Point)>& is_solid) {
  TileMap map = blank_map(tile, cells, cells);
  const int area = tile.width * tile.height;
  for (int index = 0; index < cells * cells; ++index) {
    const Cell cell{index % cells, index / cells};
    const Box box = box_of(cell, tile);
    Shape shape{tile};
    for (int i = 0; i < area; ++i) {
      const Point pixel{i % tile.width, i / tile.width};
      if (is_solid({box.left + pixel.x, box.top + pixel.y})) shape.fill(box_at(pixel, {1, 1}));
    }
    const int solid = shape.count(box_at({}, tile));
    if (solid == area) {
      map.cells[index] = kWall;
    } else if (solid > 0) {
      paint(map, cell, {.solid = true, .shape = static_cast<std::uint32_t>(map.shapes.size())});
      map.shapes.push_back(shape);
    }
  }
  return map;
}

World world_of(const TileMap& map, Behaviours behaviours) {
  return World{std::make_shared<TileMap>(map), 1, std::move(behaviours)};
}

Scene::Scene(const TileMap& map, const EntitySpec& spec, Point start)
    : world{world_of(map, listen_to_all(*this, map))},
      mover{world.spawn(spec, position_of(start))} {
  heard.clear();
}

void Scene::slide(Offset by, int ticks) {
  for (int tick = 0; tick < ticks; ++tick) world.slide(mover, by);
}

std::vector<std::string> Scene::notices(const std::string& prefix) const {
  std::vector<std::string> chosen = heard;
  std::erase_if(chosen, [&](const std::string& line) { return !line.starts_with(prefix); });
  return chosen;
}

std::ostream& operator<<(std::ostream& out, Point point) {
  return out << '(' << point.x << ", " << point.y << ')';
}

}  // namespace sidestep::sim
