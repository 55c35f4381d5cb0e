#include "protocol/sight/line_of_sight.hpp"
#include "protocol/snapshots/snapshot_builder.hpp"

// The parts of a snapshot builder that run only in a frame that hides something.

namespace sidestep::protocol {

void SnapshotBuilder::remove_hidden(const Frame& frame, const Camera& camera) {
  const sim::Box kept = sim::grown(camera.area, kViewHysteresis);
  for (Slot& slot : slots_) {
    if (slot.id == 0 || slot.owed == Owed::kRemoval) continue;
    if (frame.entries()[slot.index].id != slot.id) continue;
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
  if (!is_due_a_look(frame, camera, index, shown)) return shown;

  // What is shown gets a wider shaft, so that it does not flicker.
  const Viewer& viewer = camera.viewer;
  const Figure target{entry.box(), frame.alteration(index).stance.elevation, entry.depth};
  return frame.sight()->is_clear(
      camera.level, {viewer.figure, target, shown ? viewer.lead + viewer.lead / 4 : viewer.lead});
}

// Looking is most of the cost, so entities take turns, unless one of the two may have leapt. To be
// shown late is worse than to be shown a little longer, so the hidden get twice as many.
bool SnapshotBuilder::is_due_a_look(const Frame& frame, const Camera& camera, std::uint32_t index,
                                    bool shown) const {
  const std::uint32_t period = frame.sight()->ticks_between_looks() / (shown ? 1 : 2);
  if (((frame.tick() + index) ^ (tick_ + index)) >= period) return true;
  const int travel =
      std::max(std::abs(camera.origin.x - origin_.x), std::abs(camera.origin.y - origin_.y));
  return eyes_ != camera.viewer.entity || travel > camera.viewer.lead / 2 ||
         frame.entries()[index].altered_tick > tick_ || frame.visibilities().always_tick() > tick_;
}

}  // namespace sidestep::protocol
