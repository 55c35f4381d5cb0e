#include <algorithm>
#include <set>
#include <string_view>
#include <utility>
#include "sim/world/parts.hpp"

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

std::set<std::string_view> named_takers(const Game& game) {
  std::set<std::string_view> names;
  for (const EntityKind& kind : game.entity_kinds) {
    if (const auto& pickup = kind.ready_made.pickup)
      names.insert(pickup->by.begin(), pickup->by.end());
  }
  return names;
}

void add_ready_made(KindRules& rules, const ReadyMade& ready_made) {
  if (ready_made == ReadyMade{}) return;
  rules.ready_made = &ready_made;
  rules.no_entry = ready_made.no_entry;
  rules.no_exit = ready_made.no_exit;
  rules.is_platform = ready_made.platform.has_value();
  rules.is_fixture = ready_made.plate || ready_made.door || ready_made.platform;
  rules.is_pickup = ready_made.pickup.has_value();
  rules.feels_bumps |= ready_made.pickup || ready_made.pushable;
  rules.no_way_round = ready_made.pushable.has_value();
}

}  // namespace

Rulebook rulebook_of(const Game& game, Behaviours hooks) {
  Rulebook book{.tiles = std::move(hooks.tiles),
                .outside = std::move(hooks.outside),
                .areas = std::move(hooks.areas),
                .lines = std::move(hooks.lines),
                .sectors = std::move(hooks.sectors),
                .entities = std::move(hooks.entities),
                .movers = std::move(hooks.movers),
                .characters = std::move(hooks.characters)};
  book.any_tile = book.outside || std::ranges::any_of(book.tiles, has_any);
  book.any_area = has_any(book.areas);
  if (book.any_tile) book.tiles.resize(game.levels.size());
  book.kinds.resize(std::max({game.entity_kinds.size(), book.entities.size(), book.movers.size()}));
  const std::set<std::string_view> takers = named_takers(game);
  for (std::size_t kind = 0; kind < book.kinds.size(); ++kind) {
    KindRules& rules = book.kinds[kind];
    rules.behaviour = Rulebook::pick(book.entities, kind);
    rules.as_mover = Rulebook::pick(book.movers, kind);
    rules.mover_hears = notices_heard_by(rules.as_mover);
    rules.feels_bumps = rules.behaviour != nullptr;
    rules.hears_crossing = hears_crossing(rules.behaviour) || hears_crossing(rules.as_mover);
    if (kind >= game.entity_kinds.size()) continue;
    add_ready_made(rules, game.entity_kinds[kind].ready_made);
    rules.takes_pickups = kind == kPlayerKind || takers.contains(game.entity_kinds[kind].name);
    book.any_platform |= rules.is_platform;
  }
  return book;
}

}  // namespace sidestep::sim
