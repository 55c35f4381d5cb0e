#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

#include "sim/core/position.hpp"
#include "sim/core/prefetch.hpp"

namespace sidestep::sim {

/// Finds the entities that overlap a box.
///
/// Each is filed once, under the square that holds its top-left corner, in the first layer whose
/// squares are as large as it is. A layer's buckets repeat across the plane, so its memory follows
/// the number of entities and not the size of the map.
class EntityGrid {
 public:
  /// `bounds` only guides the layout of the buckets; entities may be anywhere.
  explicit EntityGrid(const Box& bounds) : bounds_{bounds} {}

  void insert(std::uint32_t slot, const Box& box) {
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

  void erase(std::uint32_t slot) {
    unlink(slot);
    --layers_[nodes_[slot].layer].count;
  }

  /// The size must stay the same.
  void move(std::uint32_t slot, const Box& box) {
    Node& node = nodes_[slot];
    const int changed_bits = (node.box.left ^ box.left) | (node.box.top ^ box.top);
    if (changed_bits >> square_bits(node.layer) == 0) {
      node.box = box;
      return;
    }
    unlink(slot);
    node.box = box;
    link(slot);
  }

  /// Starts to load what a search around this box will read first.
  [[gnu::always_inline]] void prefetch(const Box& box) const {
    const Layer& layer = layers_.front();
    const int column = box.left >> layer.square_bits;
    const int row = (box.bottom - 1) >> layer.square_bits;
    sim::prefetch(&layer.heads[layer.bucket(column, row - 1)]);
    sim::prefetch(&layer.heads[layer.bucket(column, row)]);
  }
  /// Starts to load what that search will read next. It is for some time after `prefetch`.
  [[gnu::always_inline]] void prefetch_neighbours(const Box& box) const {
    // Fewer stay in the cache, and then this costs more than it saves.
    constexpr std::size_t kManySlots = 1 << 15;
    if (nodes_.size() < kManySlots) return;
    const Layer& layer = layers_.front();
    const int column = (box.left - layer.largest) >> layer.square_bits;
    const int row = (box.top - layer.largest) >> layer.square_bits;
    for (const std::uint32_t slot : layer.heads_from(column, row)) {
      // A test for an empty bucket would be a branch that cannot be foreseen.
      sim::prefetch(&nodes_[std::min<std::size_t>(slot, nodes_.size() - 1)]);
    }
  }
  /// Where a slot was last filed, on this grid; null if none so high ever was.
  [[nodiscard]] const Box* last_box(std::uint32_t slot) const {
    return slot < nodes_.size() ? &nodes_[slot].box : nullptr;
  }

  /// Calls `visit(slot, box)` once for each, in an order that must not matter to the caller.
  template <class Visit>
  void for_each_in(const Box& area, Visit visit) const {
    any_in(area, [&](std::uint32_t slot, const Box& box) {
      visit(slot, box);
      return false;
    });
  }

  /// The same, until `test(slot, box)` gives true. Says whether it did. It leaves out `skipped`.
  template <class Test>
  bool any_in(const Box& area, Test test, std::uint32_t skipped = kNone) const {
    const auto any_from = [&](std::uint32_t slot) {
      for (; slot != kNone; slot = nodes_[slot].next) {
        const Box& box = nodes_[slot].box;
        if ((overlaps(box, area) & (slot != skipped)) && test(slot, box)) return true;
      }
      return false;
    };
    // If it is alone in its bucket, that can be passed over.
    const std::uint32_t lone = skipped != kNone && nodes_[skipped].next == kNone ? skipped : kNone;
    for (const Layer& layer : layers_) {
      if (layer.count == 0) continue;
      const int left = (area.left - layer.largest + 1) >> layer.square_bits;
      const int top = (area.top - layer.largest + 1) >> layer.square_bits;
      // Going further than one repeat would visit a bucket twice.
      const int right = std::min((area.right - 1) >> layer.square_bits, left + layer.columns - 1);
      const int bottom = std::min((area.bottom - 1) >> layer.square_bits, top + layer.rows - 1);
      // Two by two, which is the whole of most searches.
      for (int row = top; row <= bottom; row += 2) {
        for (int column = left; column <= right; column += 2) {
          const std::array<std::uint32_t, 4> heads = layer.heads_from(column, row);
          // One bit for each that is worth a look, since a branch on each could not be foreseen.
          const auto bit = [&](int i) {
            const std::uint32_t head = heads[i];
            return static_cast<unsigned>((head != kNone) & (head != lone)) << i;
          };
          unsigned used = bit(0) | bit(1) | bit(2) | bit(3);
          used &= (column < right ? 0b1111U : 0b0101U) & (row < bottom ? 0b1111U : 0b0011U);
          for (; used != 0; used &= used - 1) {
            if (any_from(heads[std::countr_zero(used)])) return true;
          }
        }
      }
    }
    return false;
  }

 private:
  static constexpr std::uint32_t kNone = UINT32_MAX;

  struct Node {
    Box box;
    std::uint32_t next = kNone;
    int layer = 0;
  };

  struct Layer {
    int square_bits = 0;
    int columns = 1;  ///< A power of two, as is `rows`.
    int rows = 1;
    int largest = 0;  ///< The longest side that it has ever held.
    int count = 0;
    std::vector<std::uint32_t> heads{kNone};

    [[nodiscard]] int bucket(int column, int row) const {
      return (row & (rows - 1)) * columns + (column & (columns - 1));
    }
    /// Those of two by two squares, by row and then column.
    [[nodiscard]] std::array<std::uint32_t, 4> heads_from(int column, int row) const {
      return {heads[bucket(column, row)], heads[bucket(column + 1, row)],
              heads[bucket(column, row + 1)], heads[bucket(column + 1, row + 1)]};
    }
  };

  static constexpr int square_bits(int layer) { return 6 + 2 * layer; }

  std::uint32_t& head_of(const Node& node) {
    Layer& layer = layers_[node.layer];
    const int bits = layer.square_bits;
    return layer.heads[layer.bucket(node.box.left >> bits, node.box.top >> bits)];
  }

  void link(std::uint32_t slot) { nodes_[slot].next = std::exchange(head_of(nodes_[slot]), slot); }

  void unlink(std::uint32_t slot) {
    std::uint32_t* next = &head_of(nodes_[slot]);
    while (*next != slot) next = &nodes_[*next].next;
    *next = nodes_[slot].next;
  }

  /// Doubles the buckets along the axis on which they repeat more often, unless they cover the map.
  void grow(Layer& layer) {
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

  Box bounds_;
  std::vector<Layer> layers_;
  std::vector<Node> nodes_;  ///< By slot.
};

}  // namespace sidestep::sim
