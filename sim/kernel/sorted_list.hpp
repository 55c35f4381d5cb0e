#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

namespace sidestep::sim {

/// Items in order of their `key`. They are kept in short blocks, so a small list is as quick as a
/// vector, and a change to a large one moves few items. A warm list allocates nothing.
template <class Item>
class SortedList {
 public:
  using Key = decltype(Item::key);

  /// It lasts until the next change.
  struct Place {
    std::size_t block = 0;
    std::ptrdiff_t index = 0;
  };

  [[nodiscard]] bool empty() const { return size_ == 0; }

  /// Of the first item whose key is not less, or else of the end.
  [[nodiscard]] Place first_from(const Key& key) const {
    return empty() || key <= blocks_.front()[spent_].key ? Place{0, spent_} : search(key);
  }

  /// Null at the end.
  [[nodiscard]] const Item* at(Place place) const {
    const Block& items = blocks_[place.block];
    return place.index < std::ssize(items) ? &items[place.index] : nullptr;
  }

  /// It goes before any that have the same key.
  void insert(const Item& item) {
    std::size_t block = blocks_.size() - 1;
    if (empty() || blocks_[block].back().key < item.key) {
      blocks_[block].push_back(item);
    } else {
      const Place place = search(item.key);
      block = place.block;
      blocks_[block].insert(blocks_[block].begin() + place.index, item);
    }
    ++size_;
    if (blocks_[block].size() == kItemsInFullBlock) make_room_in(block);
  }

  /// There must be an item there.
  void erase(Place place) {
    Block& items = blocks_[place.block];
    if (place.block == 0 && place.index == spent_) {
      ++spent_;
    } else {
      items.erase(items.begin() + place.index);
    }
    if (place.block == 0 && spent_ == std::ssize(items)) {
      items.clear();
      spent_ = 0;
    }
    if (--size_ == 0 || !items.empty()) return;
    spare_.push_back(std::move(items));
    blocks_.erase(blocks_.begin() + static_cast<std::ptrdiff_t>(place.block));
  }

 private:
  using Block = std::vector<Item>;

  static constexpr std::size_t kItemsInFullBlock = 128;

  [[nodiscard]] Place search(const Key& key) const {
    const auto block =
        std::partition_point(blocks_.begin(), blocks_.end() - 1,
                             [&](const Block& items) { return items.back().key < key; });
    const auto first = block->begin() + (block == blocks_.begin() ? spent_ : 0);
    return {static_cast<std::size_t>(block - blocks_.begin()),
            std::ranges::lower_bound(first, block->end(), key, {}, &Item::key) - block->begin()};
  }

  void make_room_in(std::size_t block) {
    if (block == 0 && spent_ > 0) {
      blocks_[0].erase(blocks_[0].begin(), blocks_[0].begin() + std::exchange(spent_, 0));
      return;
    }
    if (spare_.empty()) spare_.emplace_back().reserve(kItemsInFullBlock);
    Block upper = std::move(spare_.back());
    spare_.pop_back();
    Block& lower = blocks_[block];
    upper.assign(lower.begin() + kItemsInFullBlock / 2, lower.end());
    lower.resize(kItemsInFullBlock / 2);
    blocks_.insert(blocks_.begin() + static_cast<std::ptrdiff_t>(block) + 1, std::move(upper));
  }

  std::vector<Block> blocks_ = std::vector<Block>(1);  ///< None is empty, unless it is alone.
  std::vector<Block> spare_;
  std::size_t size_ = 0;
  std::ptrdiff_t spent_ = 0;  ///< At the front of the first block, where most are erased.
};

}  // namespace sidestep::sim
