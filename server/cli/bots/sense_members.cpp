// What a bot can tell of its surroundings, from where it stands.
#include <cmath>

#include "server/cli/bots/arguments.hpp"
#include "sim/predict/replica.hpp"
#include "sim/queries/queries.hpp"

namespace sidestep::cli::bots {
namespace {

int bot_distance(lua_State* lua) {
  called_bot(lua);
  int index = 2;
  lua_pushnumber(lua, distance_between(own_location(lua), location_at(lua, index)));
  return 1;
}

/// Whether the optional function at index 3 accepts the entity on top of the stack.
bool passes_filter(lua_State* lua) {
  if (lua_isnil(lua, 3)) return true;
  lua_pushvalue(lua, 3);
  lua_pushvalue(lua, -2);
  lua_call(lua, 1, 1);
  const bool passes = lua_toboolean(lua, -1) != 0;
  lua_pop(lua, 1);
  return passes;
}

int bot_nearest(lua_State* lua) {
  const LuaPilot& pilot = called_bot(lua);
  lua_settop(lua, 3);
  const std::optional<std::string_view> kind = entity_kind_at(lua, 2);
  if (!lua_isnil(lua, 3) && !lua_isfunction(lua, 3)) reject(lua, 3, "a function");
  const client::Session& session = own_session(lua);
  const client::Location own = own_location(lua);
  const std::vector<protocol::EntityState>& slots = session.view().slots();
  script::lua::charge(lua, std::ssize(slots));
  std::vector<std::pair<double, std::size_t>> candidates;
  for (std::size_t slot = 0; slot < slots.size(); ++slot) {
    const protocol::EntityState& other = slots[slot];
    if (other.id != 0 && other.id != own.entity && other.traits.level == own.level &&
        other.traits.container == 0 && (!kind || kind_name(session, other) == *kind)) {
      candidates.emplace_back(distance_between(own, location_of(session, other)), slot);
    }
  }
  std::ranges::sort(candidates);
  for (const auto& [distance, slot] : candidates) {
    push_entity(lua, pilot, slots[slot]);
    if (passes_filter(lua)) {
      lua_pushnumber(lua, distance);
      return 2;
    }
    lua_pop(lua, 1);
  }
  return push_all(lua, std::nullopt);
}

sim::LayerSet mask_at(lua_State* lua, int index) {
  if (!lua_istable(lua, index)) reject(lua, index, "a list of layers");
  const std::vector<std::string>& layers = own_session(lua).world().game->layer_names;
  const script::lua::NameList names{layers.begin(), layers.end()};
  sim::LayerSet mask = 0;
  for (lua_Integer at = 1; lua_geti(lua, index, at) != LUA_TNIL; ++at, lua_pop(lua, 1)) {
    script::lua::charge(lua, 4);
    mask |= sim::LayerSet{1} << name_at(lua, -1, "layer", names);
  }
  lua_pop(lua, 1);
  return mask;
}

/// From the bot to the place at index 2, which a mask may follow. In a world with heights it runs
/// from halfway up one to halfway up the other. Nothing if they are on different levels.
std::optional<sim::Ray> ray_at(lua_State* lua) {
  called_bot(lua);
  int index = 2;
  const client::Location from = own_location(lua);
  const client::Location to = location_at(lua, index);
  sim::Ray ray{from.point, to.point, from.level,
               script::lua::optional_at(lua, index, mask_at).value_or(sim::kAllLayers)};
  if (from.level != to.level) return std::nullopt;
  if (from.depth > 0) {
    ray.rise = sim::Rise{sim::Fixed::from_pixels(from.elevation + from.depth / 2),
                         sim::Fixed::from_pixels(to.elevation + to.depth / 2)};
  }
  return ray;
}

std::optional<sim::RayHit> cast_and_charge(lua_State* lua, const sim::Ray& ray) {
  constexpr int kPixelsForAnInstruction = 8;
  const std::optional<sim::RayHit> hit = cast_ray(own_session(lua).predictor()->world(), ray);
  const double pixels = client::distance_between({ray.from}, {hit ? hit->at : ray.to});
  script::lua::charge(lua, 20 + std::lround(pixels) / kPixelsForAnInstruction);
  return hit;
}

int bot_in_sight(lua_State* lua) {
  std::optional<sim::Ray> ray = ray_at(lua);
  if (ray) ray->hits_entities = false;
  return push_all(lua, ray && !cast_and_charge(lua, *ray));
}

int bot_cast_ray(lua_State* lua) {
  std::optional<sim::Ray> ray = ray_at(lua);
  if (!ray) raise(lua, "a ray cannot reach another level");
  const sim::World& world = own_session(lua).predictor()->world();
  const sim::Entity* self = client::find_predicted(world, own_session(lua).self_id());
  if (self != nullptr) ray->ignored = self->id;
  const std::optional<sim::RayHit> hit = cast_and_charge(lua, *ray);
  if (!hit) return push_all(lua, std::nullopt);
  const auto* met = std::get_if<sim::EntityId>(&hit->thing);
  const std::uint32_t id = met != nullptr ? sim::Replica::wire_id(*world.find(*met)) : 0;
  // What the bot has only just spawned is in no snapshot yet.
  if (own_session(lua).view().find(id) != nullptr) {
    push_entity(lua, own_pilot(lua), id);
  } else {
    push(lua, "wall");
  }
  return 1 + push_all(lua, hit->at.x, hit->at.y);
}

constexpr luaL_Reg kSenseMethods[] = {
    {"distance", bot_distance},
    {"nearest", bot_nearest},
    {"in_sight", bot_in_sight},
    {"cast_ray", bot_cast_ray},
};

}  // namespace

constexpr Members kSenseMembers{{}, kSenseMethods};

}  // namespace sidestep::cli::bots
