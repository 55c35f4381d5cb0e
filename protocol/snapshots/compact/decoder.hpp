#pragma once

#include <bitset>

#include "protocol/snapshots/compact/motion.hpp"
#include "protocol/snapshots/compact/trends.hpp"
#include "protocol/snapshots/snapshot.hpp"
#include "protocol/snapshots/view.hpp"

namespace sidestep::protocol::compact {

/// Reads one connection's compact snapshots, and carries forward all that they leave unsaid.
class Decoder {
 public:
  enum class Read : std::uint8_t {
    kYes,
    kStale,      ///< A later snapshot was read already. Nothing changed.
    kMalformed,  ///< Each snapshot builds on the last, so no other can be trusted after it.
  };

  /// Overwrites `out`, which lasts until the next call, and must be applied to the view by then.
  /// With no view it leaves out the entities, and takes time only over those that have changed.
  [[nodiscard]] Read read(std::string_view bytes, const View* view, Snapshot& out);
  /// Reads only the tick, `last_input` and `input_depth`. Never mix the two on one decoder.
  [[nodiscard]] Read glance(std::string_view bytes, Snapshot& out);

 private:
  struct Slot {
    Motion motion;
    std::uint32_t tick = 0;       ///< That of the motion. 0: the slot is empty.
    std::uint32_t told_tick = 0;  ///< When a snapshot last gave any part of it.
    int pace = 0;
    std::uint8_t aim = 0;
    Status status;

    [[nodiscard]] Motion motion_at(std::uint32_t later) const { return motion.after(later - tick); }
    [[nodiscard]] SlotUpdate state_at(std::uint32_t number, std::uint32_t later) const;
  };
  using HeldSlots = std::bitset<kViewSlots>;

  Read read_header(BitReader& in, Snapshot& out);
  void read_changes(BitReader& in, const View* view, Snapshot& out);
  void read_parts(Slot& slot, BitReader& in);
  void read_place(Slot& slot, int width, BitReader& in) const;
  [[nodiscard]] int read_width(BitReader& in);
  void read_record(std::uint32_t number, BitReader& in, const View* view, Snapshot& out);
  void read_camera(BitReader& in, Snapshot& out);
  void carry_forward(const HeldSlots& held, const View& view, Snapshot& out) const;

  std::uint32_t tick_ = 0;
  std::uint32_t last_tick_ = 0;
  int place_width_ = 0;  ///< Of the last place in this snapshot.
  std::vector<Slot> slots_;
  TrendReader feedback_;
  std::size_t feedback_count_ = 0;
  TrendReader camera_;
  std::string own_;
};

}  // namespace sidestep::protocol::compact
