#include <set>

#include "script/api/arguments.hpp"
#include "sim/core/boxes.hpp"
#include "sim/queries/queries.hpp"

// Lines and sectors, and the room's ways to them. Scripts see the room's coordinates, with y south.

namespace sidestep::script::lua {
namespace {

constexpr int kCostOfTrigger = 100;

const sim::SectorMap& sector_map_of(lua_State* lua, sim::LevelId level) {
  return *sector_world_of(lua).game().levels[level].sectors;
}

const sim::sectors::MapLine& map_line_of(lua_State* lua, sim::Line line) {
  return sector_map_of(lua, line.level).lines[line.index];
}

std::vector<sim::Line> lines_of(lua_State* lua, sim::Sector sector) {
  const auto& lines = sector_map_of(lua, sector.level).lines;
  charge(lua, 10 + std::ssize(lines) / 4);
  std::vector<sim::Line> found;
  for (std::uint32_t index = 0; index < lines.size(); ++index) {
    if (lines[index].front != sector.index && lines[index].back != sector.index) continue;
    found.push_back({index, sector.level});
  }
  return found;
}

/// A special may look at every sector of the level.
sim::World& world_to_trigger(lua_State* lua, sim::LevelId level) {
  return world_to_change(lua, kCostOfTrigger + std::ssize(sector_map_of(lua, level).sectors));
}

// Lines

const sim::sectors::MapLine& own_map_line(lua_State* lua) {
  return map_line_of(lua, line_at(lua, 1));
}

void push_side(lua_State* lua, sim::sectors::SectorId side) {
  side == sim::sectors::kNoSector ? lua_pushnil(lua)
                                  : push(lua, sim::Sector{side, line_at(lua, 1).level});
}

constexpr Field kLineFields[] = {
    {"type", [](lua_State* lua) { push(lua, "line"); }},
    {"kind", [](lua_State* lua) { push(lua, kind_of(world_of(lua), line_at(lua, 1))); }},
    {"index", [](lua_State* lua) { push(lua, line_at(lua, 1).index); }},
    {"level", [](lua_State* lua) { push_level(lua, line_at(lua, 1).level); }},
    {"special", [](lua_State* lua) { push(lua, world_of(lua).special_of(line_at(lua, 1))); }},
    {"tag", [](lua_State* lua) { push(lua, own_map_line(lua).tag); }},
    {"flags", [](lua_State* lua) { push(lua, own_map_line(lua).flags); }},
    {"x1", [](lua_State* lua) { push(lua, own_map_line(lua).from.x); }},
    {"y1", [](lua_State* lua) { push(lua, -own_map_line(lua).from.y); }},
    {"x2", [](lua_State* lua) { push(lua, own_map_line(lua).to.x); }},
    {"y2", [](lua_State* lua) { push(lua, -own_map_line(lua).to.y); }},
    {"front", [](lua_State* lua) { push_side(lua, own_map_line(lua).front); }},
    {"back", [](lua_State* lua) { push_side(lua, own_map_line(lua).back); }},
};

int line_trigger(lua_State* lua) {
  const sim::Line line = line_at(lua, 1);
  const sim::EntityId by = optional_at(lua, 2, id_at).value_or(sim::EntityId{});
  return push_all(lua, world_to_trigger(lua, line.level).trigger_line(line, by));
}

constexpr luaL_Reg kLineMethods[] = {{"trigger", line_trigger}};

// Sectors

const sim::sectors::MapSector& own_map_sector(lua_State* lua) {
  const sim::Sector sector = sector_at(lua, 1);
  return sector_map_of(lua, sector.level).sectors[sector.index];
}

sim::SectorState own_sector_state(lua_State* lua) {
  return *world_of(lua).sector(sector_at(lua, 1));
}

void get_neighbours(lua_State* lua) {
  const sim::Sector sector = sector_at(lua, 1);
  std::set<sim::sectors::SectorId> sides;
  for (const sim::Line line : lines_of(lua, sector)) {
    sides.insert({map_line_of(lua, line).front, map_line_of(lua, line).back});
  }
  sides.erase(sector.index);
  sides.erase(sim::sectors::kNoSector);
  std::vector<sim::Sector> neighbours;
  neighbours.reserve(sides.size());
  for (const sim::sectors::SectorId side : sides) neighbours.push_back({side, sector.level});
  push_things(lua, neighbours);
}

constexpr Field kSectorFields[] = {
    {"type", [](lua_State* lua) { push(lua, "sector"); }},
    {"kind", [](lua_State* lua) { push(lua, kind_of(world_of(lua), sector_at(lua, 1))); }},
    {"index", [](lua_State* lua) { push(lua, sector_at(lua, 1).index); }},
    {"level", [](lua_State* lua) { push_level(lua, sector_at(lua, 1).level); }},
    {"special", [](lua_State* lua) { push(lua, own_map_sector(lua).special); }},
    {"tag", [](lua_State* lua) { push(lua, own_map_sector(lua).tag); }},
    {"light", [](lua_State* lua) { push(lua, own_map_sector(lua).light); }},
    {"floor", [](lua_State* lua) { push(lua, own_sector_state(lua).floor); }},
    {"ceiling", [](lua_State* lua) { push(lua, own_sector_state(lua).ceiling); }},
    {"moving", [](lua_State* lua) { push(lua, own_sector_state(lua).move.has_value()); }},
    {"lines", [](lua_State* lua) { push_things(lua, lines_of(lua, sector_at(lua, 1))); }},
    {"neighbours", get_neighbours},
    {"contents",
     [](lua_State* lua) {
       charge(lua, 4 * std::ssize(world_of(lua).entities()));
       push_things(lua, sim::contents(world_of(lua), sector_at(lua, 1)));
     }},
};

template <sim::Plane kPlane>
int sector_move_plane(lua_State* lua) {
  const sim::Sector sector = sector_at(lua, 1);
  const sim::Fixed to = elevation_at(lua, 2);
  if (to < -sim::kHighestPlane || to > sim::kHighestPlane) {
    reject(lua, 2,
           concat({"a height from -", sim::kHighestPlane.whole(), " to ",
                   sim::kHighestPlane.whole()}));
  }
  sim::Fixed speed = std::min(speed_at(lua, 3), sim::kHighestPlane);
  // A speed of 0 means at once, so the slowest must not be rounded to it.
  if (lua_tonumber(lua, 3) > 0) speed = std::max(speed, sim::Fixed{1});
  world_to_change(lua, kCostOfTrigger).move_plane(sector, kPlane, to, speed);
  return 0;
}

constexpr luaL_Reg kSectorMethods[] = {
    {"move_floor", sector_move_plane<sim::Plane::kFloor>},
    {"move_ceiling", sector_move_plane<sim::Plane::kCeiling>},
};

// The room

/// For a method of the room.
sim::LevelId start_of_sectors(lua_State* lua) {
  handle_at(lua, 1, Class::kRoom);
  return sector_world_of(lua).game().start_level;
}

template <class Thing, auto kRecords>
int room_by_index(lua_State* lua) {
  const sim::LevelId level = level_at(lua, 3, start_of_sectors(lua));
  const auto index = static_cast<std::uint32_t>(count_at(lua, 2, 0, INT32_MAX));
  if (index >= (sector_map_of(lua, level).*kRecords).size()) return push_all(lua, std::nullopt);
  return push_all(lua, Thing{index, level});
}

template <class Thing, auto kRecords>
int room_by_filter(lua_State* lua) {
  static constexpr std::string_view kOptions[] = {"special", "tag", "level"};
  check_options(lua, 2, kOptions);
  const sim::LevelId start = start_of_sectors(lua);
  const sim::LevelId level = option_at(lua, 2, "level", level_at, start).value_or(start);
  const std::optional<int> special = option_at(lua, 2, "special", count_at, 0, UINT16_MAX);
  const std::optional<int> tag = option_at(lua, 2, "tag", count_at, 0, UINT16_MAX);
  const auto& records = sector_map_of(lua, level).*kRecords;
  charge(lua, 10 + std::ssize(records) / 4);
  std::vector<Thing> found;
  for (std::uint32_t index = 0; index < records.size(); ++index) {
    if ((!special || records[index].special == *special) && (!tag || records[index].tag == *tag)) {
      found.push_back({index, level});
    }
  }
  return push_things(lua, found);
}

int room_sector_at(lua_State* lua) {
  const sim::LevelId level = level_at(lua, 4, start_of_sectors(lua));
  const sim::Position point{distance_at(lua, 2), distance_at(lua, 3), {}, level};
  charge(lua, 50);
  return push_all(lua, world_of(lua).sector_at(point));
}

int room_trigger(lua_State* lua) {
  const sim::LevelId level = level_at(lua, 5, start_of_sectors(lua));
  const int special = count_at(lua, 2, 0, UINT16_MAX);
  const int tag = count_at(lua, 3, 0, UINT16_MAX);
  const sim::EntityId by = optional_at(lua, 4, id_at).value_or(sim::EntityId{});
  return push_all(lua, world_to_trigger(lua, level).trigger_special(special, tag, level, by));
}

constexpr luaL_Reg kRoomSectorMethods[] = {
    {"line", room_by_index<sim::Line, &sim::SectorMap::lines>},
    {"lines", room_by_filter<sim::Line, &sim::SectorMap::lines>},
    {"sector", room_by_index<sim::Sector, &sim::SectorMap::sectors>},
    {"sectors", room_by_filter<sim::Sector, &sim::SectorMap::sectors>},
    {"sector_at", room_sector_at},
    {"trigger", room_trigger},
};

}  // namespace

sim::Box box_of_sector(lua_State* lua, sim::Sector sector) {
  std::optional<sim::Box> box;
  for (const sim::Line line : lines_of(lua, sector)) {
    const sim::sectors::MapLine& ends = map_line_of(lua, line);
    for (const sim::sectors::Vertex end : {ends.from, ends.to}) {
      const sim::Box point{end.x, -end.y, end.x, -end.y};
      box = sim::hull(box.value_or(point), point);
    }
  }
  if (!box) raise(lua, {"sector ", sector.index, " has no lines, and so is nowhere"});
  return *box;
}

constexpr Members kLineMembers{kLineFields, kLineMethods};
constexpr Members kSectorMembers{kSectorFields, kSectorMethods};
constexpr Members kRoomSectorMembers{.methods = kRoomSectorMethods};

}  // namespace sidestep::script::lua
