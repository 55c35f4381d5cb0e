#include "sim/kernel/entity_grid.hpp"

#include <utility>

namespace sidestep::sim {

void EntityGrid::insert(std::uint32_t slot, const Box& box) {
  constexpr std::size_t kBucketsPerEntity = 8;
  const int side = std::max(box.right - box.left, box.bottom - box.top);
  int index = 0;
  while (side > 1 << square_bits(index)) ++index;
  while (std::ssize(layers_) <= index) {
    layers_.push_back({.square_bits = square_bits(static_cast<int>(layers_.size()))});
  }
  Layer& layer = layers_[index];
  layer.largest = std::max(layer.largest, side);
  if (++layer.count * kBucketsPerEntity > layer.heads.size()) grow(layer);

  if (slot >= nodes_.size()) nodes_.resize(slot + 1);
  nodes_[slot] = {.box = box, .layer = index};
  link(slot);
}

void EntityGrid::erase(std::uint32_t slot) {
  unlink(slot);
  --layers_[nodes_[slot].layer].count;
}

std::uint32_t& EntityGrid::head_of(const Node& node) {
  Layer& layer = layers_[node.layer];
  const int bits = layer.square_bits;
  return layer.heads[layer.bucket(node.box.left >> bits, node.box.top >> bits)];
}

void EntityGrid::link(std::uint32_t slot) {
  nodes_[slot].next = std::exchange(head_of(nodes_[slot]), slot);
}

void EntityGrid::unlink(std::uint32_t slot) {
  std::uint32_t* next = &head_of(nodes_[slot]);
  while (*next != slot) next = &nodes_[*next].next;
  *next = nodes_[slot].next;
}

/// Doubles the buckets along the axis on which they repeat more often, unless they cover the map.
void EntityGrid::grow(Layer& layer) {
  const int repeats_across =
      ((bounds_.right - bounds_.left - 1) >> layer.square_bits) / layer.columns;
  const int repeats_down = ((bounds_.bottom - bounds_.top - 1) >> layer.square_bits) / layer.rows;
  if (repeats_across <= 0 && repeats_down <= 0) return;
  (repeats_across >= repeats_down ? layer.columns : layer.rows) *= 2;

  const std::vector<std::uint32_t> old_heads = std::move(layer.heads);
  layer.heads.assign(old_heads.size() * 2, kNone);
  for (std::uint32_t slot : old_heads) {
    while (slot != kNone) link(std::exchange(slot, nodes_[slot].next));
  }
}

}  // namespace sidestep::sim
