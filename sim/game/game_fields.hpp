#pragma once

#include <variant>

#include "sim/core/entity.hpp"
#include "sim/game/game.hpp"
#include "sim/game/tuning_fields.hpp"

namespace sidestep::sim {

void visit_fields(MaybeConst<Game> auto& game, auto&& visit) {
  visit("levels", game.levels);
  visit("start_level", game.start_level);
  visit("areas", game.areas);
  visit("entity_kinds", game.entity_kinds);
  visit("layer_names", game.layer_names);
  visit("tile_movers", game.tile_movers);
  visit("placements", game.placements);
  visit("landmarks", game.landmarks);
  visit("kind", game.kind);
  visit("tick_rate", game.tick_rate);
  visit("gravity", game.gravity.raw);
  visit("fall_speed", game.fall_speed.raw);
  visit("tall_bodies", game.tall_bodies);
}

void visit_fields(MaybeConst<Level> auto& level, auto&& visit) {
  visit("name", level.name);
  visit("map", level.map);
  visit("sectors", level.sectors);
}

void visit_fields(MaybeConst<AreaKind> auto& area, auto&& visit) {
  visit("name", area.name);
  visit("properties", area.properties);
}

void visit_fields(MaybeConst<EntityKind> auto& kind, auto&& visit) {
  visit("name", kind.name);
  visit("spec", kind.spec);
  visit("ready_made", kind.ready_made);
  visit("data", kind.data);
  visit("properties", kind.properties);
  visit("tuning", kind.tuning);
}

void visit_fields(MaybeConst<Placement> auto& placement, auto&& visit) {
  visit("kind", placement.kind);
  visit("at", placement.at);
  visit("facing", placement.facing);
  visit("size", placement.size);
  visit("data", placement.data);
  visit("properties", placement.properties);
}

void visit_fields(MaybeConst<Landmark> auto& landmark, auto&& visit) {
  visit("name", landmark.name);
  visit("level", landmark.level);
  visit("box", landmark.box);
}

// Tiles

void visit_fields(MaybeConst<TileMap> auto& map, auto&& visit) {
  visit("tile", map.tile);
  visit("first", map.first);
  visit("columns", map.columns);
  visit("rows", map.rows);
  visit("kinds", map.kinds);
  visit("shapes", map.shapes);
  visit("cells", map.cells);
  visit("spawns", map.spawns);
  visit("areas", map.areas);
}

void visit_fields(MaybeConst<TileKind> auto& kind, auto&& visit) {
  visit("name", kind.name);
  visit("solid", kind.solid);
  visit("shape", kind.shape);
  visit("no_entry", kind.no_entry.bits);
  visit("no_exit", kind.no_exit.bits);
  visit("behaviour", kind.behaviour);
  visit("layers", kind.layers);
  visit("no_way_round", kind.no_way_round);
  visit("properties", kind.properties);
  visit("floor_height", kind.floor_height);
  visit("ramp_heading", kind.ramp.heading);
  visit("ramp_rise", kind.ramp.rise);
  visit("one_way_top", kind.one_way_top);
  visit("ladder", kind.ladder);
  visit("water", kind.water);
  visit("grip", kind.grip.raw);
  visit("one_way_shape", kind.one_way_shape);
  visit("pace", kind.pace.raw);
}

void visit_fields(MaybeConst<std::monostate> auto&, auto&&) {}

void visit_fields(MaybeConst<Redirect> auto& redirect, auto&& visit) {
  visit("heading", redirect.heading);
  visit("distance", redirect.distance);
}

void visit_fields(MaybeConst<Teleport> auto& teleport, auto&& visit) {
  visit("to", teleport.to);
  visit("level", teleport.level);
}

void visit_fields(MaybeConst<Conveyor> auto& conveyor, auto&& visit) {
  visit("heading", conveyor.heading);
  visit("speed", conveyor.speed.raw);
}

// Ready-made behaviours of entities

void visit_fields(MaybeConst<ReadyMade> auto& ready_made, auto&& visit) {
  visit("no_entry", ready_made.no_entry.bits);
  visit("no_exit", ready_made.no_exit.bits);
  ReadyMade::describe(
      [&]<class Part>(ReadyMadeMember<Part> part) { visit(Part::kName, ready_made.*part); });
}

template <class Part>
  requires requires { Part::kTraits; }
void visit_fields(Part& behaviour, auto&& visit) {
  Part::describe([&]<class Field, class Owner>(Field Owner::* member, const BehaviourField& field) {
    if constexpr (std::is_same_v<Field, Fixed>) {
      visit(field.name, (behaviour.*member).raw);
    } else {
      visit(field.name, behaviour.*member);
    }
  });
}

}  // namespace sidestep::sim
