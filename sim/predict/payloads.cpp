#include "sim/predict/payloads.hpp"

#include "sim/behaviours/plate.hpp"
#include "sim/core/packed_table.hpp"
#include "sim/game/game_fields.hpp"
#include "sim/predict/flat_codec.hpp"
#include "sim/world/parts.hpp"
#include "sim/world/world_state.hpp"

namespace sidestep::sim {

void visit_fields(MaybeConst<Rules> auto& rules, auto&& visit) {
  visit("game", rules.game);
  visit("tick_rate", rules.tick_rate);
}

void visit_fields(MaybeConst<Body> auto& body, auto&& visit) {
  visit("spec", body.spec);
  visit("level", body.level);
  visit("jumps", body.jumps);
  visit("contained", body.contained);
  visit("pressed", body.pressed);
  visit("path_start", body.path_start);
  visit("path_owed", body.path_owed);
}

void visit_fields(MaybeConst<SpawnRun> auto& run, auto&& visit) {
  visit("first_id", run.first_id);
  visit("more", run.more);
  visit("kind", run.kind);
}

void visit_fields(MaybeConst<OwnState> auto& own, auto&& visit) {
  visit("predicted", own.predicted);
  visit("random_key", own.random.key);
  visit("random_draws", own.random.draws);
  visit("entity", own.entity);
  visit("arrivals", own.arrivals);
  visit("stand_ins", own.stand_ins);
  // As fields of its own, which saves the two bytes around a struct.
  visit_fields(own.character, visit);
  visit("walk", own.walk);
  visit("spawns", own.spawns);
}

bool is_in_reach(std::int64_t x, std::int64_t y) {
  return x >= -kMaxPixel && x <= kMaxPixel && y >= -kMaxPixel && y <= kMaxPixel;
}

namespace {

constexpr std::size_t kMaxPayloadMemory = 8192;

std::string layout_mark() {
  std::uint64_t layout = 0;
  for (const flat::Type* type : {&flat::type_of<Rules>(), &flat::type_of<Body>(),
                                 &flat::type_of<OwnState>(), &flat::type_of<SectorState>()}) {
    layout = flat::layout_of(*type, layout);
  }
  std::string mark;
  flat::write(layout, {}, mark);
  return mark;
}

/// False unless the bytes are exactly one value.
bool read_whole(std::string_view bytes, std::size_t max_bytes, auto& value) {
  return flat::read(bytes, max_bytes, value) && bytes.empty();
}

/// A world may hold kinds that its game does not declare.
EntitySpec usual_spec(const Game& game, EntityKindId kind) {
  return kind < game.entity_kinds.size() ? game.spec_of(kind) : EntitySpec{.kind = kind};
}

/// Enough that working out its box cannot overflow.
bool box_is_in_reach(const EntitySpec& spec) {
  return is_in_reach(spec.bound_offset.x, spec.bound_offset.y) &&
         is_in_reach(spec.size.width, spec.size.height);
}

OwnState usual_own(const Game& game) {
  return {.entity = {.position = {.level = game.start_level}, .spec = game.spec_of(kPlayerKind)},
          .character = {.health = game.tuning_of(kPlayerKind)->health}};
}

bool enables_any_state(const Tuning& tuning) {
  bool any = false;
  for_each_setting(
      [&]<class Field>(const char*, Unit, const Field& field) {
        if constexpr (std::is_same_v<Field, bool>) any |= field;
      },
      tuning);
  return any;
}

std::optional<Walk> predictable_walk(const World& world, const Entity& entity) {
  const Walk* found = world.walk_of(entity.id);
  if (!found || found->course.aim == Course::Aim::kRandom) return std::nullopt;
  const auto* followed = std::get_if<EntityId>(&found->course.target);
  if (followed && *followed) return std::nullopt;
  Walk walk = *found;
  walk.walker = {};
  return walk;
}

}  // namespace

Character needed_character(const World& world, const Entity& entity) {
  const Actor* actor = world.parts().characters.find(entity.id);
  if (!actor) return {};
  Character character = actor->character;
  const Tuning& tuning = *world.game().tuning_of(entity.spec.kind);
  if (is_plain_walker(world.game(), tuning) && character.action.index() == 0 &&
      !enables_any_state(tuning) && !world.parts().kernel.rules.scripted_states) {
    character.velocity = {};
    character.held = 0;
  }
  return character;
}

std::string pack_rules(const Rules& rules) {
  std::string bytes = layout_mark();
  flat::write(rules, Rules{}, bytes);
  return bytes;
}

std::optional<Rules> unpack_rules(std::string_view bytes, std::size_t max_bytes) {
  constexpr int kMaxTickRate = 1'000'000;
  const std::string mark = layout_mark();
  Rules rules;
  if (!bytes.starts_with(mark) || !read_whole(bytes.substr(mark.size()), max_bytes, rules) ||
      rules.tick_rate <= 0 || rules.tick_rate > kMaxTickRate || find_fault(rules.game)) {
    return std::nullopt;
  }
  return rules;
}

Body body_of(const World& world, const Entity& entity) {
  const std::vector<EntityKind>& kinds = world.game().entity_kinds;
  const bool plate = entity.spec.kind < kinds.size() && kinds[entity.spec.kind].ready_made.plate;
  return {.spec = entity.spec,
          .level = entity.position.level,
          .jumps = entity.jumps,
          .contained = static_cast<bool>(entity.container),
          .pressed = plate && world.properties(entity.id).get(kPressedProperty) == Value{true},
          .path_start = entity.motion.path_start,
          .path_owed = entity.motion.path_owed};
}

bool shows(const Body& body, const Entity& entity) {
  return body.jumps == entity.jumps && body.level == entity.position.level &&
         body.contained == static_cast<bool>(entity.container) &&
         body.path_start == entity.motion.path_start && body.path_owed == entity.motion.path_owed &&
         body.spec == entity.spec;
}

std::string pack_body(const Game& game, const Body& body) {
  std::string bytes;
  flat::write(body.spec.kind, {}, bytes);
  flat::write(body, Body{.spec = usual_spec(game, body.spec.kind)}, bytes);
  return bytes;
}

std::optional<Body> unpack_body(const Game& game, std::string_view bytes) {
  EntityKindId kind = 0;
  if (!flat::read(bytes, 0, kind)) return std::nullopt;
  Body body{.spec = usual_spec(game, kind)};
  if (!read_whole(bytes, kMaxPayloadMemory, body) || !box_is_in_reach(body.spec))
    return std::nullopt;
  return body;
}

void pack_own(const World& world, const Entity& entity, std::uint32_t stand_ins, std::string& out) {
  OwnPacker{world.game()}.pack(world, entity, stand_ins, {}, out);
}

OwnPacker::OwnPacker(const Game& game) : usual_{usual_own(game)} {}

void OwnPacker::pack(const World& world, const Entity& entity, std::uint32_t stand_ins,
                     std::span<const SpawnRun> spawns, std::string& out) const {
  OwnState own{.entity = entity,
               .stand_ins = stand_ins,
               .character = needed_character(world, entity),
               .walk = predictable_walk(world, entity),
               .spawns = {spawns.begin(), spawns.end()}};
  if (world.may_have_entity_host_data()) {
    own.predicted = pack_table(predicted_table(world, entity.id));
    own.random = random_of(world, entity.id);
  }
  own.entity.id = {};
  own.entity.born = 0;
  if (entity.container) own.entity.container = {0, 1};
  for (const Arrival& arrival : world.parts().kernel.geometry->arrivals()) {
    if (arrival.entity == entity.id) own.arrivals.emplace_back(arrival).entity = {};
  }
  const Point whole = pixel_of(entity.position);
  own.entity.position.x = entity.position.x - Fixed::from_pixels(whole.x);
  own.entity.position.y = entity.position.y - Fixed::from_pixels(whole.y);
  out.clear();
  flat::write(own, usual_, out);
  if (out.size() <= kMaxOwnBytes) return;

  own.entity.spec.boxes.clear();
  own.arrivals.clear();
  own.walk.reset();
  own.spawns.clear();
  out.clear();
  flat::write(own, usual_, out);
  if (out.size() > kMaxOwnBytes) out.clear();
}

std::optional<OwnState> unpack_own(const Game& game, Point corner, std::string_view bytes) {
  OwnState own = usual_own(game);
  Position& place = own.entity.position;
  if (!read_whole(bytes, kMaxPayloadMemory, own) || !box_is_in_reach(own.entity.spec) ||
      place.x.floor() != 0 || place.y.floor() != 0 || !is_in_reach(place.elevation.floor(), 0)) {
    return std::nullopt;
  }
  const Point offset = own.entity.spec.bound_offset;
  place.x = place.x + Fixed::from_pixels(std::int64_t{corner.x} - offset.x);
  place.y = place.y + Fixed::from_pixels(std::int64_t{corner.y} - offset.y);
  if (!is_in_reach(place.x.floor(), place.y.floor())) return std::nullopt;
  return own;
}

std::string pack_plane(const SectorState& state) {
  std::string bytes;
  flat::write(state, SectorState{}, bytes);
  return bytes;
}

std::optional<SectorState> unpack_plane(std::string_view bytes) {
  SectorState state;
  if (!read_whole(bytes, 0, state) || !is_valid(state)) return std::nullopt;
  return state;
}

}  // namespace sidestep::sim
