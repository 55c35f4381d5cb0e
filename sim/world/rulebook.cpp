#include "sim/world/rulebook.hpp"

#include <algorithm>
#include <set>
#include <string_view>
#include <utility>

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

}  // namespace

Rulebook::Rulebook(const Game& game, Behaviours behaviours)
    : behaviours_{std::move(behaviours)},
      any_tile_{behaviours_.outside || std::ranges::any_of(behaviours_.tiles, has_any)},
      any_area_{has_any(behaviours_.areas)} {
  if (any_tile_) behaviours_.tiles.resize(game.levels.size());
  kinds_.resize(
      std::max({game.entity_kinds.size(), behaviours_.entities.size(), behaviours_.movers.size()}));
  const std::set<std::string_view> takers = named_takers(game);
  for (std::size_t kind = 0; kind < kinds_.size(); ++kind) {
    KindRules& rules = kinds_[kind];
    rules.behaviour = pick(behaviours_.entities, kind);
    rules.as_mover = pick(behaviours_.movers, kind);
    rules.mover_hears = notices_heard_by(rules.as_mover);
    rules.feels_bumps = rules.behaviour != nullptr;
    rules.hears_crossing = hears_crossing(rules.behaviour) || hears_crossing(rules.as_mover);
    if (kind >= game.entity_kinds.size()) continue;
    add_ready_made(rules, game.entity_kinds[kind].ready_made);
    rules.takes_pickups = kind == kPlayerKind || takers.contains(game.entity_kinds[kind].name);
  }
}

void Rulebook::add_ready_made(KindRules& rules, const ReadyMade& ready_made) {
  if (ready_made == ReadyMade{}) return;
  rules.ready_made = &ready_made;
  rules.no_entry = ready_made.no_entry;
  rules.no_exit = ready_made.no_exit;
  rules.is_pickup = ready_made.pickup.has_value();
  rules.feels_bumps |= ready_made.pickup || ready_made.pushable;
  rules.no_way_round = ready_made.pushable.has_value();
  any_platform_ |= ready_made.platform.has_value();
  any_npc_ |= ready_made.wander || ready_made.follow || ready_made.flee;
  any_plate_or_door_ |= ready_made.plate || ready_made.door;
}

}  // namespace sidestep::sim
