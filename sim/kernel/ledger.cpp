#include "sim/kernel/ledger.hpp"

namespace sidestep::sim {
namespace {

constexpr std::uint64_t rank_of(Cell cell) {
  const auto from_lowest = [](int value) {
    return static_cast<std::uint64_t>(std::int64_t{value} - INT32_MIN);
  };
  return from_lowest(cell.row) << 32 | from_lowest(cell.column);
}

}  // namespace

void Ledger::record(const Entity& entity, const Thing& place, Overlap change) {
  constexpr std::uint32_t kContainers = UINT16_MAX + 1;
  const bool began = change == Overlap::kBegan;
  Key key{entity.id.slot, began ? Notice::kEntered : Notice::kExited};
  if (const auto* tile = std::get_if<Tile>(&place)) {
    key.group = tile->level;
    key.rank = rank_of(tile->cell);
  } else if (const auto* container = std::get_if<Container>(&place)) {
    key.group = kContainers;
    key.rank = container->id.slot;
  } else if (const auto* sector = std::get_if<Sector>(&place)) {
    key.group = kContainers + 2;
    key.rank = std::uint64_t{sector->level} << 32 | sector->index;
  } else {
    key.group = kContainers + 1;
    key.rank = std::get_if<Area>(&place)->id;
  }
  toggle(key, began ? Notice::kExited : Notice::kEntered, place);
}

void Ledger::record(const Entity& entity, const Entity& other, Overlap change) {
  const bool began = change == Overlap::kBegan;
  const Notice notice = began ? Notice::kCrossed : Notice::kUncrossed;
  const Notice undone = began ? Notice::kUncrossed : Notice::kCrossed;
  toggle({entity.id.slot, notice, 0, other.born}, undone, other.id);
  toggle({other.id.slot, notice, 0, entity.born}, undone, entity.id);
}

std::optional<Ledger::Difference> Ledger::take_first(const Entity& entity) {
  if (entries_.empty()) return std::nullopt;
  const auto place = entries_.first_from({.slot = entity.id.slot});
  const Entry* first = entries_.at(place);
  if (!first || first->key.slot != entity.id.slot) return std::nullopt;
  const Difference difference{first->key.notice, first->thing};
  erase(place);
  if (const auto* other = std::get_if<EntityId>(&difference.thing)) {
    erase(entries_.first_from({other->slot, difference.notice, 0, entity.born}));
  }
  return difference;
}

std::optional<std::uint32_t> Ledger::find_unsettled_with(Container container) const {
  const Visit* first = visits_.at(visits_.first_from({container.id.slot, 0}));
  if (!first || first->key.first != container.id.slot) return std::nullopt;
  return first->key.second;
}

bool Ledger::has_entry(EntityId id) const {
  const Entry* first = entries_.at(entries_.first_from({.slot = id.slot}));
  return first && first->key.slot == id.slot;
}

void Ledger::erase(SortedList<Entry>::Place place) {
  const Entry& entry = *entries_.at(place);
  if (const auto* container = std::get_if<Container>(&entry.thing)) {
    visits_.erase(visits_.first_from({container->id.slot, entry.key.slot}));
  }
  entries_.erase(place);
}

void Ledger::toggle(const Key& key, Notice undone, const Thing& thing) {
  const Key undone_key{key.slot, undone, key.group, key.rank};
  const auto place = entries_.first_from(undone_key);
  const Entry* unannounced = entries_.at(place);
  if (unannounced && unannounced->key == undone_key && unannounced->thing == thing) {
    return erase(place);
  }
  entries_.insert({key, thing});
  if (const auto* container = std::get_if<Container>(&thing)) {
    visits_.insert({{container->id.slot, key.slot}});
  }
}

}  // namespace sidestep::sim
