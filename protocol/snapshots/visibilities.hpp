#pragma once

#include "protocol/snapshots/visibility.hpp"

namespace sidestep::protocol {

/// The visibility of each of a frame's entities, by its index.
class Visibilities {
 public:
  /// Pass the usual one for an entity that has gone.
  void set(std::uint32_t index, Visibility visibility, std::uint32_t tick);
  /// Call it after a tick's `set`s, and before `for_each_always_seen`.
  void index_audiences();

  /// The usual one, if none was set.
  [[nodiscard]] const Visibility& of(std::uint32_t index) const;
  /// Whether it has any `limits`, or an `always`.
  [[nodiscard]] bool is_special(std::uint32_t index) const {
    return index < special_.size() && special_[index];
  }
  [[nodiscard]] bool has_any_special() const { return special_count_ > 0; }
  [[nodiscard]] bool has_any_always() const { return !listings_.empty(); }
  /// When its `limits` last changed.
  [[nodiscard]] std::uint32_t limits_tick(std::uint32_t index) const {
    return index < limits_ticks_.size() ? limits_ticks_[index] : 0;
  }
  /// When any `always`, or any team, last changed.
  [[nodiscard]] std::uint32_t always_tick() const { return always_tick_; }

  /// Calls `visit(index)` at least once for each entity whose `always` has the viewer, and for few
  /// others.
  void for_each_always_seen(const Viewer& viewer, auto visit) const {
    if (listings_.empty()) return;
    const auto visit_keys = [&](std::uint64_t first, std::uint64_t last) {
      auto at = std::ranges::lower_bound(listings_, first, {}, &Listing::first);
      for (; at != listings_.end() && at->first <= last; ++at) visit(at->second);
    };
    if (viewer.sees_all) return visit_keys(0, UINT64_MAX);
    for (const std::uint64_t key :
         {kEveryoneKey, std::uint64_t{viewer.entity}, key_of(viewer.team)}) {
      visit_keys(key, key);
    }
  }

 private:
  /// A key, which stands for everyone, a player or a team; and an index.
  using Listing = std::pair<std::uint64_t, std::uint32_t>;
  static constexpr std::uint64_t kEveryoneKey = UINT64_MAX;
  [[nodiscard]] static std::uint64_t key_of(const std::string& team);

  std::vector<Visibility> all_;
  std::vector<bool> special_;
  std::vector<std::uint32_t> limits_ticks_;
  std::size_t special_count_ = 0;
  std::vector<Listing> listings_;  ///< Sorted.
  bool listings_are_stale_ = false;
  std::uint32_t always_tick_ = 0;
};

}  // namespace sidestep::protocol
