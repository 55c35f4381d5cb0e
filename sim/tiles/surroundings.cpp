#include "sim/tiles/surroundings.hpp"

#include <algorithm>
#include <tuple>

#include "sim/world/engine.hpp"

namespace sidestep::sim {

void Surroundings::gather(const Engine& engine, const Entity& mover, const Box& area) {
  clear();
  add_tiles(engine, mover, area);
  const std::size_t tiles = things_.size();
  add_entities(engine, mover, area);
  if (things_.size() > tiles + 1) put_in_order(engine, tiles);
}

void Surroundings::gather(const Engine& engine, const Entity& mover, const Box& from,
                          const Box& to) {
  clear();
  for (const Box& end : {from, to}) {
    add_tiles(engine, mover, end);
    add_entities(engine, mover, end);
  }
  put_in_order(engine, 0);
  const auto repeats = std::ranges::unique(things_, {}, &Nearby::thing);
  things_.erase(repeats.begin(), repeats.end());
}

void Surroundings::clear() {
  things_.clear();
  any_heard_ = false;
  any_holding_ = false;
}

void Surroundings::add_tiles(const Engine& engine, const Entity& mover, const Box& area) {
  const LiveTiles& tiles = engine.geometry.tiles();
  tiles.for_each_in(area, [&](const Tile& tile) {
    const TileKind& kind = tiles.kind(tile.kind);
    const Behaviour* behaviour = engine.of_tile(tile.kind);
    const bool solid = kind.solid && mover.spec.solid;
    const bool outside = tile.kind == kOutside;
    const bool heard = behaviour || is_trigger(kind);
    if (!solid && !outside && !heard && (kind.no_entry.bits | kind.no_exit.bits) == 0) return;
    things_.push_back({.box = box_of(tile.cell, tiles.map().tile),
                       .thing = tile,
                       .shape = tiles.shape_of(kind),
                       .behaviour = behaviour,
                       .no_entry = kind.no_entry,
                       .no_exit = kind.no_exit,
                       .solid = solid,
                       .outside = outside,
                       .heard = heard});
    any_heard_ |= heard;
    any_holding_ |= behaviour || kind.no_exit.bits != 0;
  });
}

void Surroundings::add_entities(const Engine& engine, const Entity& mover, const Box& area) {
  engine.grid.for_each_in(area, [&](std::uint32_t slot, const Box& box) {
    if (slot == mover.id.slot) return;
    const Entity& other = engine.entities.at(slot);
    const Behaviour* behaviour = engine.of_entity(other.spec.kind);
    const bool solid = other.spec.solid && mover.spec.solid;
    // Should the other be settled first, the notice goes to the mover's behaviour.
    const bool heard = behaviour || engine.of_entity(mover.spec.kind);
    if (!solid && !heard) return;
    things_.push_back(
        {.box = box, .thing = other.id, .behaviour = behaviour, .solid = solid, .heard = heard});
    any_heard_ |= heard;
    any_holding_ |= behaviour != nullptr;
  });
}

void Surroundings::put_in_order(const Engine& engine, std::size_t first) {
  const auto order = [&](const Nearby& nearby) -> std::tuple<std::uint64_t, int, int> {
    const auto* id = std::get_if<EntityId>(&nearby.thing);
    return {id ? engine.entities.at(id->slot).born + 1 : 0, nearby.box.top, nearby.box.left};
  };
  std::ranges::sort(std::span{things_}.subspan(first), {}, order);
}

}  // namespace sidestep::sim
