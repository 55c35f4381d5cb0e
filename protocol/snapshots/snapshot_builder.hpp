#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>

#include "protocol/snapshots/camera.hpp"
#include "protocol/snapshots/compact/trends.hpp"
#include "sim/core/prefetch.hpp"

namespace sidestep::protocol {

/// An entity stays in view until it is this many pixels outside it, so it does not flicker.
inline constexpr int kViewHysteresis = 32;

/// A snapshot's eight numbers at their largest, its flag, and a tag and a length for five lists.
inline constexpr std::size_t kMostHeaderBytes = 7 * 6 + 7 + 3 + 5 * 3;
inline constexpr std::size_t kLeastBudgetBytes = kMostHeaderBytes + kMaxRecordBytes;
/// What a compact snapshot may need beyond that, for the largest record of an entity that moves.
inline constexpr std::size_t kCompactReserveBytes = 64;

/// What a snapshot tells a client of its own play. game.proto explains each.
struct Feedback {
  std::uint32_t last_input = 0;
  std::uint32_t input_depth = 0;
  std::string_view own;  ///< Varints, end to end.
};

/// The server's side of one client's view: which entity is in each slot, and what the client is
/// not yet known to have. It holds no entity's past states. A change is repeated in a form that any
/// client can read, whichever snapshots it has lost, so any one that is acknowledged settles a
/// slot.
class SnapshotBuilder {
 public:
  /// Working memory, shared by all the builders of one thread.
  class Scratch {
    friend SnapshotBuilder;
    std::vector<std::uint16_t> marks_;  ///< By bin: `mark_` if it has a slot in this view.
    std::uint16_t mark_ = 0;
    std::vector<std::uint32_t> listed_;
    std::vector<std::uint32_t> owed_;
    std::vector<std::uint32_t> far_;  ///< Those of them that are beyond the picture.
    std::vector<int> urgency_;
    std::vector<std::uint64_t> numbers_;
    // A plain snapshot's lists, which are gathered side by side and written one after another.
    std::vector<std::uint32_t> removed_;
    std::vector<std::uint32_t> records_;
    std::vector<std::uint32_t> places_;
    std::vector<std::uint32_t> stances_;
    std::vector<std::uint32_t> states_;
    std::string sectors_;
  };

  /// From now on it writes compact snapshots.
  void turn_compact();
  [[nodiscard]] bool is_compact() const { return compact_from_ != 0; }

  /// Appends the fields of a Snapshot, or the bytes of a compact one. Apart from `own`, they take
  /// at most `budget_bytes`, which must be at least `kLeastBudgetBytes`. Always pass the same
  /// frame, each time at a later tick.
  void write(const Frame& frame, const Camera& camera, const Feedback& feedback,
             std::size_t budget_bytes, Scratch& scratch, std::string& out);

  /// That of the last snapshot written.
  [[nodiscard]] std::uint32_t tick() const { return tick_; }

  /// For just after `write`: calls `visit(index, id)` for each entity of that frame that is in
  /// view.
  void for_each_in_view(auto visit) const {
    for (const Slot& slot : slots_) {
      if (slot.id != 0 && slot.owed != Owed::kRemoval) visit(slot.index, slot.id);
    }
  }

  /// Whether the last snapshot had that entity in view.
  [[nodiscard]] bool shows(std::uint32_t id) const {
    return std::ranges::any_of(
        slots_, [&](const Slot& slot) { return slot.id == id && slot.owed != Owed::kRemoval; });
  }

  /// For a little before `write`: in a large room its slots have left the cache since the last.
  [[gnu::always_inline]] void prefetch() const {
    constexpr std::size_t kMostSlots = 160;  // By then the processor has seen where this leads.
    sim::prefetch(slots_.data(), std::min(slots_.size(), kMostSlots) * sizeof(Slot));
    for (const auto memory : {feedback_.memory(), camera_.memory()}) {
      sim::prefetch(memory.data(), memory.size());
    }
  }

  /// Takes `ClientPacket`'s two fields. Ticks that were not sent lately are ignored.
  void acknowledge(std::uint32_t tick, std::uint32_t before);

  /// Snapshots that have gone unacknowledged for too long, since the last call.
  [[nodiscard]] std::uint32_t take_lost() { return std::exchange(lost_, 0); }

 private:
  /// Up to a record, each includes those before it.
  enum class Owed : std::uint8_t { kNothing, kPlace, kStance, kStatus, kRecord, kRemoval };

  /// A "tick set" has this bit for each of the last 64 ticks that is in it.
  static constexpr std::uint64_t tick_bit(std::uint32_t tick) {
    return std::uint64_t{1} << tick % 64;
  }

  struct Slot {
    std::uint64_t carried = 0;  ///< The tick set of the snapshots that carried what is owed.
    std::uint32_t index = 0;
    std::uint32_t id = 0;  ///< 0: the slot is empty.
    Owed owed = Owed::kNothing;
    Owed since = Owed::kNothing;  ///< What has changed, of less than is owed, since it was.
    std::uint16_t waited = 0;     ///< Snapshots in a row that had no space for it.
    std::uint32_t held_tick = 0;  ///< The last of those, if it was compact.

    void note_sent(std::uint32_t tick) {
      carried |= tick_bit(tick);
      waited = 0;
    }
    [[nodiscard]] bool was_sent(std::uint32_t tick) const {
      return (carried & tick_bit(tick)) != 0;
    }

    void owe(Owed what) {
      owed = what;
      carried = 0;
      since = Owed::kNothing;
    }

    // Starting a record afresh at each step would leave a walker's record never acknowledged.
    void note_change(Owed what) {
      if (what >= owed) {
        owe(what);
      } else {
        since = std::max(since, what);
      }
    }
  };

  struct PendingSector {
    bool owed = false;
    std::uint64_t carried = 0;
  };

  std::size_t write_sectors(const Frame& frame, std::uint64_t expired, std::size_t budget_bytes,
                            std::string& out);
  std::size_t review_slots(const Frame& frame, const Camera& camera, std::uint64_t expired,
                           Scratch& scratch);
  bool review_slot(const Frame& frame, const Camera& camera, std::uint64_t expired, Slot& slot,
                   Scratch& scratch) const;
  void admit(const Frame& frame, const Camera& camera, Scratch& scratch);
  bool choose(const Frame& frame, const Camera& camera, std::size_t space, Scratch& scratch);
  std::size_t list_owed(const Frame& frame, Scratch& scratch) const;
  std::size_t rank(const Frame& frame, const Camera& camera, Scratch& scratch) const;
  void keep_most_urgent(const Frame& frame, const Camera& camera, std::size_t space,
                        Scratch& scratch);

  /// The most bits that what is owed for the slot takes.
  [[nodiscard]] std::uint32_t cost(const Frame& frame, const Slot& slot) const {
    return is_compact() ? compact_cost(frame, slot) : plain_cost(frame, slot);
  }
  /// When this client last needed to be told of an entity's place.
  [[nodiscard]] std::uint32_t Frame::Entry::* place_tick() const {
    return is_compact() ? &Frame::Entry::steered_tick : &Frame::Entry::moved_tick;
  }

  /// Whether an entity that is not in view is to come into it.
  [[nodiscard]] bool may_enter(const Frame& frame, const Camera& camera,
                               std::uint32_t index) const {
    return frame.hides_or_reveals() ? may_show(frame, camera, index, camera.area, /*shown=*/false)
                                    : camera.frames(frame.entries()[index], camera.area);
  }

  // In plain_snapshot.cpp.
  void write_plain(const Frame& frame, const Camera& camera, const Feedback& feedback,
                   std::size_t budget_bytes, Scratch& scratch, std::string& out);
  void write_slots(const Frame& frame, sim::Point origin, Scratch& scratch, std::string& out);
  [[nodiscard]] static std::uint32_t plain_cost(const Frame& frame, const Slot& slot);

  // In compact_snapshot.cpp.
  struct Parts;
  void write_compact(const Frame& frame, const Camera& camera, const Feedback& feedback,
                     std::size_t budget_bytes, Scratch& scratch, std::string& out);
  void write_feedback(const Feedback& feedback, std::uint32_t tick, Scratch& scratch,
                      compact::BitWriter& out);
  void write_changes(const Frame& frame, const Scratch& scratch, compact::BitWriter& out);
  void write_record(const Frame& frame, const Slot& slot, compact::BitWriter& out) const;
  void write_held(compact::Held held, std::uint32_t tick, compact::BitWriter& out);
  void write_camera(const Camera& camera, const Frame& frame, compact::BitWriter& out);
  [[nodiscard]] Parts parts_owed(const Frame& frame, const Slot& slot) const;
  [[nodiscard]] std::uint32_t compact_cost(const Frame& frame, const Slot& slot) const;

  // In hiding.cpp.
  std::size_t ration_far(const Frame& frame, const Camera& camera, std::size_t space,
                         Scratch& scratch);
  void remove_hidden(const Frame& frame, const Camera& camera);
  [[nodiscard]] bool may_show(const Frame& frame, const Camera& camera, std::uint32_t index,
                              const sim::Box& within, bool shown) const;
  [[nodiscard]] bool is_due_a_look(const Frame& frame, std::uint32_t index, bool shown) const;
  [[nodiscard]] bool has_lost_track(const Frame& frame, const Camera& camera) const;

  std::vector<Slot> slots_;
  std::uint32_t tick_ = 0;
  sim::Point origin_;          ///< Of the last snapshot.
  std::uint32_t eyes_ = 0;     ///< The entity whose sight limited that one, or 0.
  std::uint64_t acked_ = 0;    ///< A tick set: acknowledged since the last snapshot.
  std::uint64_t unacked_ = 0;  ///< A tick set: sent and never acknowledged.
  std::uint32_t lost_ = 0;
  std::uint32_t compact_from_ = 0;  ///< The first tick that is; 0 while they are plain.
  std::uint32_t known_tick_ = 0;    ///< Of the newest compact snapshot that is acknowledged.
  std::uint32_t own_slot_ = 0;      ///< Where the camera's `own` was last found.
  compact::TrendWriter feedback_;
  compact::TrendWriter camera_;
  std::vector<PendingSector> sectors_;  ///< By entry of the frame's log.
  std::size_t first_sector_ = 0;  ///< Where the last snapshot ran out of space, so none starves.
};

}  // namespace sidestep::protocol
