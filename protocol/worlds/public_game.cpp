#include "protocol/worlds/public_game.hpp"

#include <map>

#include "sim/game/game_fields.hpp"
#include "sim/game/map_properties.hpp"
#include "sim/predict/flat_codec.hpp"

namespace sidestep::protocol {
namespace {

std::vector<sim::TileKindId> public_tile_kinds(const sim::TileMap& map) {
  std::vector<sim::TileKind> kinds = map.kinds;
  std::map<std::pair<std::string, std::uint64_t>, sim::TileKindId> first_alike;
  std::vector<sim::TileKindId> shown_as;
  for (sim::TileKind& kind : kinds) {
    kind.properties = sim::public_properties(kind.properties);
    std::string fields;
    sim::write_flat(kind, sim::TileKind{}, fields);
    const auto id = static_cast<sim::TileKindId>(shown_as.size());
    const sim::TileKindId first =
        first_alike.try_emplace({std::move(fields), kind.properties.hash()}, id).first->second;
    shown_as.push_back(kinds[first] == kind ? first : id);
  }
  return shown_as;
}

void hide_private_kinds(sim::TileMap& map, const std::vector<sim::TileKindId>& shown_as) {
  for (sim::TileKind& kind : map.kinds) kind.properties = sim::public_properties(kind.properties);
  for (sim::TileKindId& cell : map.cells) cell = shown_as[cell];
}

/// A WAD's things say where every monster and item starts.
void hide_things(sim::SectorMap& map) {
  std::erase_if(map.things, [](const sim::sectors::MapThing& thing) {
    return thing.type != sim::sectors::kTeleportExit;
  });
}

/// Of a behaviour that they do not predict, clients are told only that a kind has it.
void hide_unpredicted(sim::ReadyMade& made) {
  sim::ReadyMade::describe([&]<class Part>(sim::ReadyMadeMember<Part> part) {
    if (made.*part && !(Part::kTraits & sim::trait::kPredicted)) made.*part = Part{};
  });
}

template <class Map>
void edit_copy(std::shared_ptr<const Map>& shared, const auto& edit) {
  auto copy = std::make_shared<Map>(*shared);
  edit(*copy);
  shared = std::move(copy);
}

}  // namespace

sim::Game public_game(const sim::Game& game, PublicTileKinds& tile_kinds) {
  sim::Game shown = sim::for_clients(game);
  for (sim::AreaKind& area : shown.areas) area.properties = sim::public_properties(area.properties);
  for (sim::EntityKind& kind : shown.entity_kinds) hide_unpredicted(kind.ready_made);
  tile_kinds.clear();
  for (sim::Level& level : shown.levels) {
    const auto& shown_as = tile_kinds.emplace_back(public_tile_kinds(*level.map));
    edit_copy(level.map, [&](sim::TileMap& map) { hide_private_kinds(map, shown_as); });
    if (level.sectors) edit_copy(level.sectors, hide_things);
    level.layout.reset();
  }
  return shown;
}

}  // namespace sidestep::protocol
