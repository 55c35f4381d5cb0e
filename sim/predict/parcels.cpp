#include "sim/predict/parcels.hpp"

#include "sim/game/game_fields.hpp"
#include "sim/predict/flat.hpp"
#include "sim/world/world_state.hpp"

namespace sidestep::sim {

void visit_fields(MaybeConst<Rules> auto& rules, auto&& visit) {
  visit("game", rules.game);
  visit("tick_rate", rules.tick_rate);
}

void visit_fields(MaybeConst<Body> auto& body, auto&& visit) {
  visit("spec", body.spec);
  visit("elevation", body.elevation.raw);
  visit("level", body.level);
  visit("contained", body.contained);
  visit("pressed", body.pressed);
}

void visit_fields(MaybeConst<Own> auto& own, auto&& visit) {
  visit("entity", own.entity);
  visit("arrivals", own.arrivals);
  visit("stand_ins", own.stand_ins);
}

namespace {

constexpr std::size_t kMaxParcelMemory = 4096;

std::string layout_mark() {
  std::string mark;
  flat::Writer{mark}.varint(flat_layout<Rules, Body, Own>());
  return mark;
}

/// A world may hold kinds that its game does not declare.
EntitySpec usual_spec(const Game& game, EntityKindId kind) {
  return kind < game.entity_kinds.size() ? game.spec_of(kind) : EntitySpec{.kind = kind};
}

Own usual_own(const Game& game, Point corner) {
  Own own{.entity = {.spec = game.spec_of(kPlayerKind)}};
  const Point offset = own.entity.spec.bound_offset;
  own.entity.position = {Fixed::from_pixels(std::int64_t{corner.x} - offset.x),
                         Fixed::from_pixels(std::int64_t{corner.y} - offset.y),
                         {},
                         game.start_level};
  return own;
}

}  // namespace

std::string pack_rules(const Rules& rules) {
  std::string bytes = layout_mark();
  write_flat(rules, Rules{}, bytes);
  return bytes;
}

std::string pack_body(const Game& game, const Body& body) {
  std::string bytes;
  flat::Writer{bytes}.write(body.spec.kind);
  write_flat(body, Body{.spec = usual_spec(game, body.spec.kind)}, bytes);
  return bytes;
}

std::optional<Body> unpack_body(const Game& game, std::string_view bytes) {
  flat::Reader reader{bytes};
  Body body{.spec = usual_spec(game, reader.read_new<EntityKindId>())};
  if (!reader.ok || !read_flat(reader.bytes, kMaxParcelMemory, body)) return std::nullopt;
  return body;
}

std::optional<Own> unpack_own(const Game& game, Point corner, std::string_view bytes) {
  Own own = usual_own(game, corner);
  if (!read_flat(bytes, kMaxParcelMemory, own)) return std::nullopt;
  return own;
}

}  // namespace sidestep::sim
