#include "sim/world/parts.hpp"

#include <algorithm>
#include <utility>

#include "sim/sectors/room/sector_geometry.hpp"
#include "sim/tiles/tile_geometry.hpp"

namespace sidestep::sim {
namespace {

bool has_any(const Behaviours::List& list) {
  return std::ranges::any_of(list, [](const auto& behaviour) { return behaviour != nullptr; });
}

std::uint8_t notices_heard_by(const Behaviour* behaviour) {
  std::uint8_t bits = 0;
  for (unsigned notice = 0; behaviour && notice <= static_cast<unsigned>(Notice::kBumped);
       ++notice) {
    if (behaviour->hears(static_cast<Notice>(notice)))
      bits |= static_cast<std::uint8_t>(1U << notice);
  }
  return bits;
}

bool hears_crossing(const Behaviour* behaviour) {
  return behaviour && (behaviour->hears(Notice::kCrossed) || behaviour->hears(Notice::kUncrossed));
}

}  // namespace

WorldParts::WorldParts(std::shared_ptr<const Game> game, std::uint64_t seed, Behaviours hooks)
    : kernel{std::move(game), seed, *this} {
  set_rules(std::move(hooks));
  if (kernel.game->kind == WorldKind::kSectors) {
    kernel.geometry = std::make_unique<SectorGeometry>(kernel, *kernel.game);
  } else {
    kernel.geometry = std::make_unique<TileGeometry>(kernel, *kernel.game);
  }
}

void WorldParts::set_rules(Behaviours hooks) {
  const Game& game = *kernel.game;
  Rulebook book{.tiles = std::move(hooks.tiles),
                .outside = std::move(hooks.outside),
                .areas = std::move(hooks.areas),
                .lines = std::move(hooks.lines),
                .sectors = std::move(hooks.sectors),
                .entities = std::move(hooks.entities),
                .movers = std::move(hooks.movers),
                .characters = std::move(hooks.characters),
                .scripted_states = std::move(hooks.scripted_states)};
  book.any_tile = book.outside || std::ranges::any_of(book.tiles, has_any);
  book.any_area = has_any(book.areas);
  if (book.any_tile) book.tiles.resize(game.levels.size());
  book.kinds.resize(std::max({game.entity_kinds.size(), book.entities.size(), book.movers.size()}));
  for (std::size_t kind = 0; kind < book.kinds.size(); ++kind) {
    KindRules& rules = book.kinds[kind];
    rules.behaviour = Rulebook::pick(book.entities, kind);
    rules.as_mover = Rulebook::pick(book.movers, kind);
    rules.mover_hears = notices_heard_by(rules.as_mover);
    rules.feels_bumps = rules.behaviour != nullptr;
    rules.hears_crossing = hears_crossing(rules.behaviour) || hears_crossing(rules.as_mover);
  }
  ready_made.add_rules(book);
  kernel.rules = std::move(book);
}

}  // namespace sidestep::sim
