#include "script/api/open_table.hpp"

#include <algorithm>

namespace sidestep::script::lua {
namespace {

/// Once a table is in two places they share its memory, so each change must copy a part.
constexpr std::int64_t kCostOfSecondPlace = 16;

}  // namespace

OpenTable::Reach OpenTable::reach(Context& context) const {
  const std::int64_t others = std::ssize(places_) + std::ssize(owners_) - 1;
  context.charge(1 + kCostOfSecondPlace * std::max<std::int64_t>(others, 0));
  Reach found{.level = 1};
  for (const sim::EntityId owner : owners_) {
    if (!owner || context.world.find(owner) != nullptr) ++found.owners;
  }
  found.copies = found.owners;
  for (const auto& [holder, key] : places_) {
    if (const auto* text = std::get_if<std::string>(&key)) {
      context.charge(cost_of_bytes(text->size()));
    }
    const Reach outer = holder->reach(context);
    found.copies += outer.copies;
    found.level = std::max(found.level, outer.level + 1);
  }
  return found;
}

bool OpenTable::is_within(std::span<const OpenTable* const> tables) const {
  return std::ranges::binary_search(tables, this) ||
         std::ranges::any_of(places_, [&](auto& place) { return place.first->is_within(tables); });
}

void OpenTable::change(sim::World& world, Callback<sim::Table&> edit) {
  bool edited = false;
  // The first place is edited where it lies. Were our own copy still there, it could not be.
  const auto update = [&](sim::Table& placed) {
    if (std::exchange(edited, true)) {
      placed = table_;
      return;
    }
    table_ = {};
    edit(placed);
    table_ = placed;
  };
  for (const sim::EntityId owner : owners_) {
    if (sim::Table* data = data_to_edit(world, owner)) update(*data);
  }
  for (const auto& place : places_) {
    place.first->change(world, [&](sim::Table& holder) {
      holder.edit(sim::view_of(place.second), [&](sim::Value& value) { update(*value.table()); });
    });
  }
  if (!edited) edit(table_);
}

sim::Table* data_to_edit(sim::World& world, sim::EntityId owner) {
  return owner ? world.edit_data(owner) : &world.room_data();
}

}  // namespace sidestep::script::lua
