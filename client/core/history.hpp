#pragma once

#include <deque>

#include "client/core/shown_entity.hpp"
#include "protocol/snapshots/view.hpp"

namespace sidestep::client {

/// Null if there is none. `entities` are by rising id, as all of a history's are.
[[nodiscard]] const ShownEntity* find_shown(std::span<const ShownEntity> entities,
                                            std::uint32_t id);

/// The recent snapshots, and what lay between them.
class History {
 public:
  struct Picture {
    Spot camera;
    std::vector<ShownEntity> entities;
  };

  explicit History(int tick_rate) : tick_rate_{tick_rate} {}

  /// Call it after every snapshot that the view applies.
  void add(const protocol::View& view);

  [[nodiscard]] std::span<const ShownEntity> newest() const;
  /// The entities of the snapshot before that.
  [[nodiscard]] std::span<const ShownEntity> previous() const;
  /// `tick` may have a fraction. Beyond what is kept, it gives the nearest end.
  [[nodiscard]] Picture at(double tick) const;

  /// With a revision of its own.
  std::shared_ptr<const EntityRecord> make_record(std::uint32_t slot, protocol::EntityState state);

 private:
  /// How an entity comes to where a snapshot has it: from where, and between which ticks.
  struct Passage {
    Spot from;
    double start = 0;
    double end = 0;

    [[nodiscard]] Spot place_at(double tick, const Spot& to) const;
  };

  struct Moment {
    double tick = 0;
    Picture picture;
    std::vector<Passage> passages;  ///< One for each of its entities.
  };

  std::vector<ShownEntity> entities_of(const protocol::View& view);
  [[nodiscard]] Passage passage_to(const ShownEntity& entity, double tick) const;

  int tick_rate_;
  std::deque<Moment> moments_;
  Picture last_forgotten_;
  std::uint32_t revisions_ = 0;
};

}  // namespace sidestep::client
