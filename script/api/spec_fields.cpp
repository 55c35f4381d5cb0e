#include <climits>
#include <limits>

#include "script/api/arguments.hpp"
#include "script/api/costs.hpp"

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
  const sim::EntityId id = own_id(lua);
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

/// What a script may set a number to.
template <auto kMember, class Number>
constexpr sim::Range settable_range() {
  sim::Range range;
  sim::describe_spec([&](auto field) {
    if (std::is_same_v<decltype(field), sim::SpecField<kMember>>) range = field.range;
  });
  using Limits = std::numeric_limits<Number>;
  return {std::max<std::int64_t>({range.least, Limits::min(), INT_MIN}),
          std::min<std::int64_t>({range.most, Limits::max(), INT_MAX})};
}

template <auto kMember, std::integral Number>
Number spec_number_at(lua_State* lua, int index) {
  constexpr sim::Range kRange = settable_range<kMember, Number>();
  return static_cast<Number>(count_at(lua, index, kRange.least, kRange.most));
}

template <auto kPair, auto kPart, int kLeast>
constexpr Field pixels_field(const char* name) {
  return {name, [](lua_State* lua) { push(lua, own_spec(lua).*kPair.*kPart); },
          [](lua_State* lua) {
            change_spec(lua, [&](Spec& spec) {
              spec.*kPair.*kPart = count_at(lua, 3, kLeast, kLongestSide);
            });
          }};
}

void push_layers(lua_State* lua, sim::LayerSet layers) {
  const std::vector<std::string>& names = world_of(lua).game().layer_names;
  lua_newtable(lua);
  for (std::size_t bit = 0, count = 0; bit < names.size(); ++bit) {
    if ((layers >> bit & 1) == 0) continue;
    push(lua, names[bit]);
    lua_rawseti(lua, -2, static_cast<lua_Integer>(++count));
  }
}

void push_bias(lua_State* lua, sim::Bias bias) { push_name(lua, sim::kBiasNames, bias); }

sim::Bias bias_at(lua_State* lua, int index) {
  return static_cast<sim::Bias>(choice_at(lua, index, "bias", sim::kBiasNames));
}

void push_lips(lua_State* lua, const sim::Lips& lips) {
  lua_createtable(lua, 0, 4);
  for (std::size_t edge = 0; edge < sim::kHeadingNames.size(); ++edge) {
    lua_createtable(lua, 2, 0);
    push(lua, lips.edges[edge].low);
    lua_rawseti(lua, -2, 1);
    push(lua, lips.edges[edge].high);
    lua_rawseti(lua, -2, 2);
    lua_setfield(lua, -2, std::string{sim::kHeadingNames[edge]}.c_str());
  }
}

sim::EdgeLips edge_lips_at(lua_State* lua, int index) {
  if (!lua_istable(lua, index)) reject(lua, index, "an edge's lips as {low, high}");
  lua_geti(lua, index, 1);
  lua_geti(lua, index, 2);
  return {count_at(lua, -2, 0, kLongestSide), count_at(lua, -1, 0, kLongestSide)};
}

sim::Lips lips_at(lua_State* lua, int index) {
  if (!lua_istable(lua, index)) return sim::Lips::all(count_at(lua, index, 0, kLongestSide));
  check_options(lua, index, sim::kHeadingNames);
  sim::Lips lips;
  for (std::size_t edge = 0; edge < sim::kHeadingNames.size(); ++edge) {
    const std::string name{sim::kHeadingNames[edge]};
    lips.edges[edge] = option_at(lua, index, name.c_str(), edge_lips_at).value_or(sim::EdgeLips{});
  }
  return lips;
}

void push_boxes(lua_State* lua, const std::vector<sim::Box>& boxes) {
  lua_newtable(lua);
  lua_Integer count = 0;
  for (const sim::Box& box : boxes) {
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
    const auto part = [&](const char* name) {
      return required_at(lua, box, name, count_at, 0, kLongestSide);
    };
    const sim::Point corner{part("x"), part("y")};
    boxes.push_back(sim::box_at(corner, {part("width"), part("height")}));
    lua_pop(lua, 1);
  }
  return boxes;
}

/// Gives each member of `sim::describe_spec` its fields. One that is neither a flag nor a whole
/// number does not compile until it has an overload here.
struct SpecFieldList {
  template <auto kMember>
  void operator()(sim::SpecField<kMember> field) {
    using Plain = std::remove_cvref_t<decltype(Spec{}.*kMember)>;
    if constexpr (std::is_same_v<Plain, bool>) {
      add<lua_pushboolean, truth_at>(field);
    } else {
      add<lua_pushinteger, spec_number_at<kMember, Plain>>(field);
    }
  }

  /// Scripts read its name, among `kEntityMembers`.
  void operator()(sim::SpecField<&Spec::kind>) {}

  void operator()(sim::SpecField<&Spec::size>) {
    all.push_back(pixels_field<&Spec::size, &sim::Size::width, 1>("width"));
    all.push_back(pixels_field<&Spec::size, &sim::Size::height, 1>("height"));
  }
  void operator()(sim::SpecField<&Spec::bound_offset>) {
    all.push_back(pixels_field<&Spec::bound_offset, &sim::Point::x, -kLongestSide>("bound_x"));
    all.push_back(pixels_field<&Spec::bound_offset, &sim::Point::y, -kLongestSide>("bound_y"));
  }
  void operator()(sim::SpecField<&Spec::layers> field) { add<push_layers, layers_at>(field); }
  void operator()(sim::SpecField<&Spec::mask> field) { add<push_layers, layers_at>(field); }
  void operator()(sim::SpecField<&Spec::speed> field) {
    all.push_back({field.name, [](lua_State* lua) { push_speed(lua, own_spec(lua).speed); },
                   [](lua_State* lua) {
                     if (lua_isnil(lua, 3)) reject(lua, 3, "a speed of 0 or more");
                     change_spec(lua, [&](Spec& spec) { spec.speed = speed_at(lua, 3); });
                   }});
  }
  void operator()(sim::SpecField<&Spec::step_size> field) {
    all.push_back({field.name, [](lua_State* lua) { push(lua, own_spec(lua).step_size); },
                   [](lua_State* lua) {
                     if (lua_tonumber(lua, 3) < 0) reject(lua, 3, "a step size of 0 or more");
                     change_spec(lua, [&](Spec& spec) { spec.step_size = distance_at(lua, 3); });
                   }});
  }
  void operator()(sim::SpecField<&Spec::bias> field) { add<push_bias, bias_at>(field); }
  void operator()(sim::SpecField<&Spec::lips> field) { add<push_lips, lips_at>(field); }
  void operator()(sim::SpecField<&Spec::boxes> field) { add<push_boxes, boxes_at>(field); }

  template <auto kPush, auto kRead, auto kMember>
  void add(sim::SpecField<kMember> field) {
    all.push_back({field.name, [](lua_State* lua) { kPush(lua, own_spec(lua).*kMember); },
                   [](lua_State* lua) {
                     change_spec(lua, [&](Spec& spec) { spec.*kMember = kRead(lua, 3); });
                   }});
  }

  std::vector<Field> all;
};

const std::vector<Field> kSpecFields = [] {
  SpecFieldList list;
  sim::describe_spec(list);
  return list.all;
}();

}  // namespace

const Members kSpecMembers{.fields = kSpecFields};

}  // namespace sidestep::script::lua
