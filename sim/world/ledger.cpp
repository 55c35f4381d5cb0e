#include "sim/world/ledger.hpp"

#include <algorithm>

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
  const auto first = first_from({.slot = entity.id.slot});
  if (first == entries_.end() || first->key.slot != entity.id.slot) return std::nullopt;
  const Difference difference{first->key.notice, first->thing};
  erase(first);
  if (const auto* other = std::get_if<EntityId>(&difference.thing)) {
    erase(first_from({other->slot, difference.notice, 0, entity.born}));
  }
  return difference;
}

std::optional<std::uint32_t> Ledger::find_unsettled_with(const Thing& thing) const {
  const auto found =
      std::ranges::find(entries_.begin() + spent_, entries_.end(), thing, &Entry::thing);
  return found == entries_.end() ? std::nullopt : std::optional{found->key.slot};
}

std::vector<Ledger::Entry>::const_iterator Ledger::first_from(const Key& key) const {
  return std::ranges::lower_bound(entries_.begin() + spent_, entries_.end(), key, {}, &Entry::key);
}

bool Ledger::has_entry(EntityId id) const {
  const auto first = first_from({.slot = id.slot});
  return first != entries_.end() && first->key.slot == id.slot;
}

void Ledger::erase(std::vector<Entry>::const_iterator entry) {
  if (entry == entries_.begin() + spent_) {
    ++spent_;
  } else {
    entries_.erase(entry);
  }
  if (spent_ == std::ssize(entries_)) {
    entries_.clear();
    spent_ = 0;
  }
}

void Ledger::toggle(const Key& key, Notice undone, const Thing& thing) {
  const Key undone_key{key.slot, undone, key.group, key.rank};
  const auto unannounced = first_from(undone_key);
  if (unannounced != entries_.end() && unannounced->key == undone_key &&
      unannounced->thing == thing) {
    erase(unannounced);
  } else {
    entries_.insert(first_from(key), {key, thing});
  }
}

}  // namespace sidestep::sim
