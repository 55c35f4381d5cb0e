#include "config/maps/level/palette.hpp"

#include <algorithm>
#include <array>
#include <climits>
#include <span>
#include <string_view>
#include <utility>

#include "sim/game/map_properties.hpp"

namespace sidestep::config {
namespace {

std::size_t hash_of(std::span<const std::uint64_t> words) {
  return std::hash<std::string_view>{}(
      {reinterpret_cast<const char*>(words.data()), words.size_bytes()});
}

std::size_t hash_of(const sim::TileKind& kind) {
  std::array<std::uint64_t, 15> words{std::hash<std::string>{}(kind.name), kind.solid,
                                      kind.shape.value_or(~0U), kind.no_entry.bits,
                                      kind.no_exit.bits};
  if (const auto* redirect = std::get_if<sim::Redirect>(&kind.behaviour)) {
    words[5] = static_cast<std::uint64_t>(redirect->heading);
    words[6] = redirect->distance;
  } else if (const auto* teleport = std::get_if<sim::Teleport>(&kind.behaviour)) {
    words[5] = teleport->to.x;
  } else if (const auto* conveyor = std::get_if<sim::Conveyor>(&kind.behaviour)) {
    words[5] = static_cast<std::uint64_t>(conveyor->heading);
    words[6] = conveyor->speed.raw;
  }
  words[7] = kind.layers;
  words[8] = kind.properties.hash();
  words[9] = kind.floor_height;
  words[10] = kind.ramp.rise;
  words[11] = kind.one_way_top.value_or(-1);
  words[12] = kind.grip.raw;
  words[13] = kind.one_way_shape.value_or(~0U);
  words[14] = kind.pace.raw;
  return hash_of(words);
}

/// The higher floor wins. A tile at height 0 is decoration, and fills no pit.
void stack_terrain(const sim::TileKind& lower, sim::TileKind& upper) {
  const auto has_floor = [](const sim::TileKind& kind) {
    return kind.floor_height != 0 || kind.ramp.rise != 0;
  };
  const bool is_buried = upper.ramp.rise == 0 && upper.floor_height <= lower.floor_height;
  if (!has_floor(upper) || (has_floor(lower) && is_buried)) {
    upper.floor_height = lower.floor_height;
    upper.ramp = lower.ramp;
    upper.water |= lower.water;
  } else if (upper.floor_height < 0) {
    upper.water |= lower.water;
  }
  if (lower.one_way_top) {
    upper.one_way_top = std::min(*lower.one_way_top, upper.one_way_top.value_or(INT_MAX));
  }
  upper.ladder |= lower.ladder;
  if (upper.grip == sim::kUsualGrip) upper.grip = lower.grip;
  if (upper.pace == sim::kUsualPace) upper.pace = lower.pace;
}

/// The index of `value` in `values`, and whether it had to be added.
template <class Value>
std::pair<std::uint32_t, bool> find_or_add(
    std::vector<Value>& values, std::unordered_multimap<std::size_t, std::uint32_t>& by_hash,
    const Value& value, std::size_t hash) {
  for (auto [alike, end] = by_hash.equal_range(hash); alike != end; ++alike) {
    if (values[alike->second] == value) return {alike->second, false};
  }
  const auto index = static_cast<std::uint32_t>(values.size());
  values.push_back(value);
  by_hash.emplace(hash, index);
  return {index, true};
}

}  // namespace

Palette::Palette(Budget& budget) : budget_{budget} {
  find_or_add(kinds_, kinds_by_hash_, sim::TileKind{}, hash_of(sim::TileKind{}));
}

std::uint32_t Palette::intern(const sim::Shape& shape, const Place& where) {
  const auto [id, is_new] = find_or_add(shapes_, shapes_by_hash_, shape, hash_of(shape.words()));
  if (is_new) budget_.spend(shape.words().size() * 12 + 128, where);
  return id;
}

sim::TileKindId Palette::intern(const sim::TileKind& kind, const Place& where) {
  const auto [id, is_new] = find_or_add(kinds_, kinds_by_hash_, kind, hash_of(kind));
  const std::size_t weight = kind.name.size() + kind.properties.weight();
  budget_.spend(is_new ? 256 + 2 * weight : 8 + weight / 8, where);
  return id;
}

sim::TileKindId Palette::find_stacked(std::uint64_t pair, const Place& where) {
  if (const auto known = stacked_.find(pair); known != stacked_.end()) return known->second;
  budget_.spend(64, where);
  return stacked_[pair] = combine(kinds_[pair >> 32], kinds_[pair & 0xFFFFFFFF], where);
}

sim::TileKindId Palette::combine(const sim::TileKind& lower, sim::TileKind upper,
                                 const Place& where) {
  // A wall keeps its name under decoration.
  const bool is_decoration = lower.solid && !upper.solid;
  if (upper.name.empty() || is_decoration) upper.name = lower.name;
  sim::Table properties = is_decoration ? upper.properties : lower.properties;
  sim::overlay_properties(properties, is_decoration ? lower.properties : upper.properties);
  upper.properties = std::move(properties);
  if (lower.solid) upper.layers = lower.layers | (upper.solid ? upper.layers : 0);
  upper.no_way_round |= lower.no_way_round;
  if (std::holds_alternative<std::monostate>(upper.behaviour)) upper.behaviour = lower.behaviour;
  upper.no_entry.bits |= lower.no_entry.bits;
  upper.no_exit.bits |= lower.no_exit.bits;
  upper.one_way_shape = stack_slopes(lower, upper, where);
  stack_terrain(lower, upper);
  if (lower.solid && (!upper.solid || !lower.shape)) {
    upper.solid = true;
    upper.shape = lower.shape;
  } else if (lower.shape && upper.shape) {
    sim::Shape both = shapes_[*lower.shape];
    budget_.spend(2 * both.words().size(), where);
    both.add(shapes_[*std::exchange(upper.shape, std::nullopt)]);
    const sim::Size size = both.size();
    const bool is_whole = both.count(sim::box_at({}, size)) == size.width * size.height;
    if (!is_whole) upper.shape = intern(both, where);
  }
  return intern(upper, where);
}

std::optional<std::uint32_t> Palette::stack_slopes(const sim::TileKind& lower,
                                                   const sim::TileKind& upper, const Place& where) {
  const std::optional<std::uint32_t> one =
      lower.one_way_shape ? lower.one_way_shape : upper.one_way_shape;
  if (!one) return one;
  sim::Shape both = shapes_[*one];
  budget_.spend(2 * both.words().size(), where);
  for (const sim::TileKind* kind : {&lower, &upper}) {
    if (kind->one_way_shape) {
      both.add(shapes_[*kind->one_way_shape]);
    } else if (kind->one_way_top) {
      both.fill({0, *kind->one_way_top, both.size().width, *kind->one_way_top + 1});
    }
  }
  return intern(both, where);
}

void Palette::move_into(sim::TileMap& map, const std::vector<sim::TileKindId>& first) && {
  std::vector<sim::TileKindId> new_kinds(kinds_.size());
  std::vector<std::optional<std::uint32_t>> new_shapes(shapes_.size());
  const auto keep_shape = [&](std::optional<std::uint32_t>& shape) {
    if (shape && !new_shapes[*shape]) {
      new_shapes[*shape] = static_cast<std::uint32_t>(map.shapes.size());
      map.shapes.push_back(std::move(shapes_[*shape]));
    }
    if (shape) shape = new_shapes[*shape];
  };
  const auto keep = [&](sim::TileKindId id) {
    if (id == 0 || new_kinds[id] != 0) return;
    new_kinds[id] = static_cast<sim::TileKindId>(map.kinds.size());
    sim::TileKind& kind = map.kinds.emplace_back(std::move(kinds_[id]));
    keep_shape(kind.shape);
    keep_shape(kind.one_way_shape);
  };
  std::ranges::for_each(first, keep);
  for (sim::TileKindId& cell : map.cells) {
    keep(cell);
    cell = new_kinds[cell];
  }
}

}  // namespace sidestep::config
