#include "script/api/arguments.hpp"
#include "script/api/classes.hpp"
#include "script/api/costs.hpp"
#include "sim/core/names.hpp"

// The fields of an entity that say what it is, apart from where.

namespace sidestep::script::lua {
namespace {

using Spec = sim::EntitySpec;

constexpr int kLongestSide = 1 << 20;

const Spec& own_spec(lua_State* lua) { return entity_at(lua, 1).spec; }

void change_spec(lua_State* lua, Callback<Spec&> change) {
  sim::World& world = world_to_change(lua, 20);
  Spec spec = own_spec(lua);
  const sim::Size before = spec.size;
  change(spec);
  if (has_sectors(world.game())) {
    if (spec.tile_mover || !spec.boxes.empty()) {
      raise(lua, "among sectors a body is one square, and cannot be a tile mover or have boxes");
    }
    const int side = spec.size.width != before.width ? spec.size.width : spec.size.height;
    spec.size = {side, side};
  }
  const sim::EntityId id = entity_at(lua, 1).id;
  // A handler for leaving something need not know that the mover is being despawned.
  if (!world.entities().alive(id)) return;
  const sim::Entity& entity = entity_at(lua, 1);
  charge_for_overlaps(lua, entity);
  if (spec.size != before)
    charge_for_overlaps(lua, sim::box_for(spec, entity.position), entity.position.level);
  if (!world.set_spec(id, spec)) {
    raise(lua,
          "the entity cannot take that: it would be too large, be off the grid or have a box "
          "outside its size, or too many changes are nested");
  }
}

template <bool Spec::* kFlag>
constexpr Field flag_field(const char* name) {
  return {name, [](lua_State* lua) { push_truth(lua, own_spec(lua).*kFlag); },
          [](lua_State* lua) {
            change_spec(lua, [&](Spec& spec) { spec.*kFlag = truth_at(lua, 3); });
          }};
}

template <auto kPair, auto kPart, int kLeast>
constexpr Field pixels_field(const char* name) {
  return {name, [](lua_State* lua) { lua_pushinteger(lua, own_spec(lua).*kPair.*kPart); },
          [](lua_State* lua) {
            change_spec(lua, [&](Spec& spec) {
              spec.*kPair.*kPart = count_at(lua, 3, kLeast, kLongestSide);
            });
          }};
}

template <sim::LayerSet Spec::* kSet>
constexpr Field layers_field(const char* name) {
  return {name,
          [](lua_State* lua) {
            const std::vector<std::string>& names = world_of(lua).game().layer_names;
            lua_newtable(lua);
            for (std::size_t bit = 0, count = 0; bit < names.size(); ++bit) {
              if ((own_spec(lua).*kSet >> bit & 1) == 0) continue;
              push_text(lua, names[bit]);
              lua_rawseti(lua, -2, static_cast<lua_Integer>(++count));
            }
          },
          [](lua_State* lua) {
            change_spec(lua, [&](Spec& spec) { spec.*kSet = layers_at(lua, 3); });
          }};
}

template <int Spec::* kPixels, int kMost>
constexpr Field height_field(const char* name) {
  return {name, [](lua_State* lua) { lua_pushinteger(lua, own_spec(lua).*kPixels); },
          [](lua_State* lua) {
            change_spec(lua, [&](Spec& spec) { spec.*kPixels = count_at(lua, 3, 0, kMost); });
          }};
}

void get_lips(lua_State* lua) {
  lua_createtable(lua, 0, 4);
  for (std::size_t edge = 0; edge < sim::kHeadingNames.size(); ++edge) {
    lua_createtable(lua, 2, 0);
    lua_pushinteger(lua, own_spec(lua).lips.edges[edge].low);
    lua_rawseti(lua, -2, 1);
    lua_pushinteger(lua, own_spec(lua).lips.edges[edge].high);
    lua_rawseti(lua, -2, 2);
    lua_setfield(lua, -2, std::string{sim::kHeadingNames[edge]}.c_str());
  }
}

sim::Lips lips_at(lua_State* lua, int index) {
  if (!lua_istable(lua, index)) return sim::Lips::all(count_at(lua, index, 0, kLongestSide));
  check_options(lua, index, sim::kHeadingNames);
  sim::Lips lips;
  for (std::size_t edge = 0; edge < sim::kHeadingNames.size(); ++edge) {
    const int pair = push_option(lua, index, std::string{sim::kHeadingNames[edge]}.c_str());
    if (pair == 0) continue;
    if (!lua_istable(lua, pair)) reject(lua, pair, "an edge's lips as {low, high}");
    lua_geti(lua, pair, 1);
    lua_geti(lua, pair, 2);
    lips.edges[edge] = {count_at(lua, -2, 0, kLongestSide), count_at(lua, -1, 0, kLongestSide)};
    lua_pop(lua, 3);
  }
  return lips;
}

void get_boxes(lua_State* lua) {
  lua_newtable(lua);
  lua_Integer count = 0;
  for (const sim::Box& box : own_spec(lua).boxes) {
    lua_createtable(lua, 0, 4);
    set_box(lua, box);
    lua_rawseti(lua, -2, ++count);
  }
}

std::vector<sim::Box> boxes_at(lua_State* lua, int index) {
  if (!lua_istable(lua, index)) reject(lua, index, "a list of boxes");
  std::vector<sim::Box> boxes;
  while (lua_geti(lua, index, std::ssize(boxes) + 1) != LUA_TNIL) {
    if (boxes.size() == sim::kMaxBoxesPerEntity) raise(lua, "an entity may have at most 32 boxes");
    const int box = lua_gettop(lua);
    if (!lua_istable(lua, box)) reject(lua, box, "a box of x, y, width and height");
    for (const char* name : {"x", "y", "width", "height"}) lua_getfield(lua, box, name);
    const auto part = [&](int number) { return count_at(lua, box + number, 0, kLongestSide); };
    boxes.push_back(sim::box_at({part(1), part(2)}, {part(3), part(4)}));
    lua_settop(lua, box - 1);
  }
  return boxes;
}

constexpr Field kSpecFields[] = {
    pixels_field<&Spec::size, &sim::Size::width, 1>("width"),
    pixels_field<&Spec::size, &sim::Size::height, 1>("height"),
    pixels_field<&Spec::bound_offset, &sim::Point::x, -kLongestSide>("bound_x"),
    pixels_field<&Spec::bound_offset, &sim::Point::y, -kLongestSide>("bound_y"),
    height_field<&Spec::depth, sim::kMaxExtent>("depth"),
    height_field<&Spec::step_height, sim::kMaxStepHeight>("step_height"),
    flag_field<&Spec::one_way>("one_way"),
    flag_field<&Spec::falls>("falls"),
    flag_field<&Spec::solid>("solid"),
    flag_field<&Spec::edge_slide>("edge_slide"),
    flag_field<&Spec::tile_mover>("tile_mover"),
    flag_field<&Spec::no_way_round>("no_way_round"),
    flag_field<&Spec::anchored>("anchored"),
    layers_field<&Spec::layers>("layers"),
    layers_field<&Spec::mask>("mask"),
    {"speed", [](lua_State* lua) { push_speed(lua, own_spec(lua).speed); },
     [](lua_State* lua) {
       if (lua_isnil(lua, 3)) reject(lua, 3, "a speed of 0 or more");
       change_spec(lua, [&](Spec& spec) { spec.speed = speed_at(lua, 3); });
     }},
    {"step_size", [](lua_State* lua) { push_distance(lua, own_spec(lua).step_size); },
     [](lua_State* lua) {
       if (lua_tonumber(lua, 3) < 0) reject(lua, 3, "a step size of 0 or more");
       change_spec(lua, [&](Spec& spec) { spec.step_size = distance_at(lua, 3); });
     }},
    {"bias",
     [](lua_State* lua) { push_text(lua, sim::kBiasNames[static_cast<int>(own_spec(lua).bias)]); },
     [](lua_State* lua) {
       change_spec(lua, [&](Spec& spec) {
         spec.bias = static_cast<sim::Bias>(choice_at(lua, 3, "bias", sim::kBiasNames));
       });
     }},
    {"slope_limit", [](lua_State* lua) { lua_pushinteger(lua, own_spec(lua).slope_limit); },
     [](lua_State* lua) {
       change_spec(lua, [&](Spec& spec) {
         spec.slope_limit = static_cast<std::uint8_t>(count_at(lua, 3, 0, sim::kMaxSlopeLimit));
       });
     }},
    {"lips", get_lips,
     [](lua_State* lua) { change_spec(lua, [&](Spec& spec) { spec.lips = lips_at(lua, 3); }); }},
    {"boxes", get_boxes,
     [](lua_State* lua) { change_spec(lua, [&](Spec& spec) { spec.boxes = boxes_at(lua, 3); }); }},
};

}  // namespace

std::span<const Field> spec_fields() { return kSpecFields; }

}  // namespace sidestep::script::lua
