#include "protocol/sight/line_of_sight.hpp"
#include "protocol/snapshots/snapshot_builder.hpp"

// The parts of a snapshot builder that run only in a frame that hides or reveals something.

namespace sidestep::protocol {

/// Leaves owed only as much of what is beyond the picture as fits beside the rest, or as fits its
/// own small share. Returns the most bits that all which is still owed takes.
std::size_t SnapshotBuilder::ration_far(const Frame& frame, const Camera& camera, std::size_t space,
                                        Scratch& scratch) {
  const sim::Box kept = sim::grown(camera.area, kViewHysteresis);
  std::size_t near_bits = 0;
  int longest_near_wait = 0;
  scratch.far_.clear();
  std::erase_if(scratch.owed_, [&](std::uint32_t number) {
    const Slot& slot = slots_[number];
    if (slot.owed == Owed::kRemoval || camera.frames(frame.entries()[slot.index], kept)) {
      near_bits += cost(frame, slot);
      longest_near_wait = std::max<int>(longest_near_wait, slot.waited);
      return false;
    }
    scratch.far_.push_back(number);
    return true;
  });
  std::ranges::stable_sort(scratch.far_, std::greater{},
                           [&](std::uint32_t number) { return slots_[number].waited; });
  const std::size_t share = std::max(space - std::min(near_bits, space), space / 8);
  std::size_t far_bits = 0;
  bool is_full = false;
  for (const std::uint32_t number : scratch.far_) {
    Slot& slot = slots_[number];
    is_full = is_full || (far_bits > 0 && far_bits + cost(frame, slot) > share);
    if (!is_full) {
      far_bits += cost(frame, slot);
      scratch.owed_.push_back(number);
      // Just enough to go first. Beside its true wait, those of the near would all rank the same.
      slot.waited = static_cast<std::uint16_t>(std::min(longest_near_wait + 4, int{UINT16_MAX}));
    } else if (slot.waited < UINT16_MAX) {
      ++slot.waited;
    }
  }
  std::ranges::sort(scratch.owed_);
  return near_bits + far_bits;
}

// What merely leaves the picture is left to `review_slot`.
void SnapshotBuilder::remove_hidden(const Frame& frame, const Camera& camera) {
  const sim::Box kept = sim::grown(camera.area, kViewHysteresis);
  const bool walls_hide = frame.sight() != nullptr;
  const bool all_are_due =
      walls_hide && (camera.viewer.entity == 0 || has_lost_track(frame, camera));
  for (Slot& slot : slots_) {
    const Frame::Entry& entry = frame.entries()[slot.index];
    if (slot.id == 0 || slot.owed == Owed::kRemoval || entry.id != slot.id) continue;
    if (!all_are_due && !frame.visibilities().is_special(slot.index) &&
        !(walls_hide && is_due_a_look(frame, slot.index, /*shown=*/true))) {
      continue;
    }
    if (!may_show(frame, camera, slot.index, kept, /*shown=*/true)) slot.owe(Owed::kRemoval);
  }
}

bool SnapshotBuilder::may_show(const Frame& frame, const Camera& camera, std::uint32_t index,
                               const sim::Box& within, bool shown) const {
  const Camera::Access access = camera.access_to(frame, index);
  if (access == Camera::Access::kAlways) return true;
  const Frame::Entry& entry = frame.entries()[index];
  if (access == Camera::Access::kNone || !camera.frames(entry, within)) return false;
  if (access == Camera::Access::kInView) return true;
  if (!is_due_a_look(frame, index, shown) && !has_lost_track(frame, camera)) return shown;
  if (!frame.sight()->can_hide(frame.traits(index).kind)) return true;

  Sightline line = camera.viewer.sightline;
  line.target = {entry.box(), frame.alteration(index).stance.elevation, entry.depth};
  // What is shown gets a wider shaft, so that it does not flicker.
  if (shown) line.lead += line.lead / 4;
  return frame.sight()->is_clear(camera.level, line);
}

// Looking is most of the cost, so entities take turns, unless one has leapt or been revealed. To be
// shown late is worse than to be shown a little longer, so the hidden get twice as many.
bool SnapshotBuilder::is_due_a_look(const Frame& frame, std::uint32_t index, bool shown) const {
  const std::uint32_t period = frame.sight()->ticks_between_looks() / (shown ? 1 : 2);
  return ((frame.tick() + index) ^ (tick_ + index)) >= period ||
         frame.entries()[index].altered_tick > tick_ ||
         (!shown && frame.visibilities().limits_tick(index) > tick_);
}

/// Whether the last snapshot says nothing of what is in sight now.
bool SnapshotBuilder::has_lost_track(const Frame& frame, const Camera& camera) const {
  const int travel =
      std::max(std::abs(camera.origin.x - origin_.x), std::abs(camera.origin.y - origin_.y));
  return eyes_ != camera.viewer.entity || travel > camera.viewer.sightline.lead / 2 ||
         frame.visibilities().always_tick() > tick_;
}

}  // namespace sidestep::protocol
