#include "protocol/snapshots/snapshot_builder.hpp"

#include <array>
#include <bit>
#include <cstdlib>
#include <optional>

#include "protocol/proto/schema.hpp"
#include "protocol/wire/writer.hpp"
#include "sim/core/boxes.hpp"

namespace sidestep::protocol {
namespace {

constexpr int kMostUrgent = 255;
/// The rest of a snapshot is kept for entities, however many planes move.
constexpr std::size_t kMostSectorBytes = 400;

/// The bits that the ticks in (last, now] take over from older ones.
constexpr std::uint64_t expired_bits(std::uint32_t last, std::uint32_t now) {
  if (now - last >= 64) return ~std::uint64_t{0};
  return std::rotl((std::uint64_t{1} << (now - last)) - 1, static_cast<int>((last + 1) % 64));
}

/// Corners at which an entity of any size stays in view, and has a place that can be packed.
class SafeCorners {
 public:
  explicit SafeCorners(const Camera& camera) {
    const sim::Box kept = sim::grown(camera.area, kViewHysteresis);
    const auto [x, y] = camera.origin;
    first_ = {std::max(kept.left, x - kPlaceReach), std::max(kept.top, y - kPlaceReach)};
    width_ = std::max(std::min(kept.right, x + kPlaceReach) - first_.x, 0);
    height_ = std::max(std::min(kept.bottom, y + kPlaceReach) - first_.y, 0);
  }

  [[nodiscard]] bool hold(sim::Point corner) const {
    return static_cast<unsigned>(corner.x - first_.x) < width_ &&
           static_cast<unsigned>(corner.y - first_.y) < height_;
  }

 private:
  sim::Point first_;
  unsigned width_;
  unsigned height_;
};

}  // namespace

void SnapshotBuilder::write(const Frame& frame, const Camera& camera, const Feedback& feedback,
                            std::size_t budget_bytes, Scratch& scratch, std::string& out) {
  const std::uint64_t expired = expired_bits(tick_, frame.tick());
  scratch.sectors_.clear();
  if (!frame.sectors().entries().empty()) {
    const std::size_t kept = kLeastBudgetBytes + (is_compact() ? kCompactReserveBytes : 0);
    const std::size_t share =
        std::min(budget_bytes - std::min(budget_bytes, kept), kMostSectorBytes);
    budget_bytes -= write_sectors(frame, expired, share, scratch.sectors_);
  }
  if (frame.hides_or_reveals()) remove_hidden(frame, camera);
  if (review_slots(frame, camera, expired, scratch) < frame.count()) admit(frame, camera, scratch);

  if (is_compact()) {
    write_compact(frame, camera, feedback, budget_bytes, scratch, out);
  } else {
    write_plain(frame, camera, feedback, budget_bytes, scratch, out);
  }

  tick_ = frame.tick();
  origin_ = camera.origin;
  eyes_ = camera.viewer.sees_all ? 0 : camera.viewer.entity;
  acked_ = 0;
  lost_ += std::popcount(unacked_ & expired);
  unacked_ = (unacked_ & ~expired) | tick_bit(tick_);
}

/// Appends a Snapshot's two fields of sectors, with as many sectors as fit. Returns the most bytes
/// that those take.
std::size_t SnapshotBuilder::write_sectors(const Frame& frame, std::uint64_t expired,
                                           std::size_t budget_bytes, std::string& out) {
  constexpr std::size_t kTagAndLength = 3;
  const std::vector<SectorLog::Entry>& entries = frame.sectors().entries();
  wire::Writer writer{out};
  bool more = false;
  sectors_.resize(entries.size());
  std::size_t spent = 0;
  const std::size_t first = first_sector_;
  for (std::size_t count = 0; count < entries.size(); ++count) {
    const std::size_t at = (first + count) % entries.size();
    PendingSector& pending = sectors_[at];
    if ((pending.carried & acked_) != 0) pending = {};
    pending.carried &= ~expired;
    if (entries[at].changed_tick > tick_) pending = {.owed = true};
    if (!pending.owed) continue;

    const std::size_t bytes = entries[at].message.size() + kTagAndLength;
    if (spent + bytes <= budget_bytes) {
      spent += bytes;
      pending.carried |= tick_bit(frame.tick());
      writer.write(schema::Snapshot::sectors, entries[at].message);
    } else if (!more) {
      more = true;
      first_sector_ = at;
    }
  }
  writer.write(schema::Snapshot::more_sectors, more);
  return spent;
}

// Most slots hold something that is still in sight and has at most moved. Whether it has cannot be
// foreseen, so those are dealt with as `review_slot` would, but without a branch. Returns how many
// of the frame's entities have a slot.
std::size_t SnapshotBuilder::review_slots(const Frame& frame, const Camera& camera,
                                          std::uint64_t expired, Scratch& scratch) {
  const std::size_t bins = frame.count() + BoxList::kSlack;
  if (++scratch.mark_ == 0 || scratch.marks_.size() < bins) {
    scratch.marks_.assign(std::max(scratch.marks_.size(), bins), 0);
    scratch.mark_ = 1;
  }
  // Copies, which the compiler knows that no write to a slot can change.
  const sim::LevelId level = camera.level;
  const std::uint64_t acked = acked_;
  const std::uint32_t last_tick = tick_;
  const std::uint16_t mark = scratch.mark_;
  std::uint16_t* const marks = scratch.marks_.data();
  const Frame::Entry* const entries = frame.entries().data();
  const SafeCorners safe{camera};
  const auto moved_tick = place_tick();
  std::size_t held = 0;
  for (Slot& slot : slots_) {
    if (slot.id == 0) continue;
    const Frame::Entry& entry = entries[slot.index];
    if (slot.owed > Owed::kPlace || entry.id != slot.id || entry.altered_tick > last_tick ||
        entry.level != level || entry.carrier != 0 || !safe.hold(entry.place.corner)) [[unlikely]] {
      held += review_slot(frame, camera, expired, slot, scratch);
      continue;
    }
    const std::uint64_t moved = entry.*moved_tick > last_tick;
    const std::uint64_t waits = (slot.carried & acked) == 0;
    slot.carried &= ~expired & -(waits & ~moved);
    slot.owed = static_cast<Owed>(moved | (static_cast<std::uint64_t>(slot.owed) & waits));
    marks[entry.bin] = mark;
    ++held;
  }
  while (!slots_.empty() && slots_.back().id == 0) slots_.pop_back();
  return held;
}

// Acknowledgements speak of earlier snapshots, so they are applied before this tick's changes.
// True if the slot still holds an entity of the frame.
bool SnapshotBuilder::review_slot(const Frame& frame, const Camera& camera, std::uint64_t expired,
                                  Slot& slot, Scratch& scratch) const {
  if ((slot.carried & acked_) != 0) {
    if (slot.owed == Owed::kRemoval) slot.id = 0;
    slot.owe(slot.since);
  }
  if (slot.id == 0) return false;
  slot.carried &= ~expired;

  const Frame::Entry& entry = frame.entries()[slot.index];
  const bool alive = entry.id == slot.id;
  if (alive) scratch.marks_[entry.bin] = scratch.mark_;
  if (slot.owed == Owed::kRemoval) {
    // It takes its old slot back, so that the client never holds one entity twice.
    if (alive && may_enter(frame, camera, slot.index)) slot.owe(Owed::kRecord);
  } else if (!alive || (!frame.visibilities().is_special(slot.index) &&
                        !camera.frames(entry, sim::grown(camera.area, kViewHysteresis)))) {
    slot.owe(Owed::kRemoval);
  } else if (entry.altered_tick > tick_) {
    const Frame::Alteration& alteration = frame.alteration(slot.index);
    const Owed packed = alteration.status_tick > tick_ ? Owed::kStatus : Owed::kStance;
    slot.note_change(alteration.traits_tick > tick_ ? Owed::kRecord : packed);
  } else if (entry.*place_tick() > tick_) {
    slot.note_change(Owed::kPlace);
  }
  if (!is_compact() && slot.owed >= Owed::kPlace && slot.owed < Owed::kRecord &&
      !can_pack(entry.place.corner, camera.origin)) {
    slot.owe(Owed::kRecord);
  }
  return alive;
}

void SnapshotBuilder::admit(const Frame& frame, const Camera& camera, Scratch& scratch) {
  std::size_t number = 0;
  std::uint16_t* const marks = scratch.marks_.data();
  const std::uint16_t mark = scratch.mark_;
  const auto offer = [&](std::uint32_t index, std::size_t most_slots) {
    if (!may_enter(frame, camera, index)) return;
    const std::uint32_t id = frame.entries()[index].id;
    while (number < slots_.size() && slots_[number].id != 0) ++number;
    if (number >= (id == camera.own ? kViewSlots : most_slots)) return;
    if (number == slots_.size()) slots_.emplace_back();
    slots_[number] = {.index = index, .id = id, .owed = Owed::kRecord};
    marks[frame.entries()[index].bin] = mark;
  };
  frame.for_each_unmarked(camera.area, marks, mark, [&](std::uint32_t index) {
    // However thick the crowd, the last slot is kept for the player's own entity.
    offer(index, kViewSlots - 1);
  });
  frame.visibilities().for_each_always_seen(camera.viewer, [&](std::uint32_t index) {
    // What is far off leaves space for what is near.
    if (marks[frame.entries()[index].bin] != mark) offer(index, kViewSlots / 2);
  });
}

/// Lists the slots whose changes go in this snapshot. False if some do not fit in so many bits.
bool SnapshotBuilder::choose(const Frame& frame, const Camera& camera, std::size_t space,
                             Scratch& scratch) {
  std::size_t wanted = list_owed(frame, scratch);
  if (wanted <= space) return true;
  if (frame.visibilities().has_any_always()) wanted = ration_far(frame, camera, space, scratch);
  if (wanted > space) keep_most_urgent(frame, camera, space, scratch);
  return false;
}

/// Returns the most bits that they take.
std::size_t SnapshotBuilder::list_owed(const Frame& frame, Scratch& scratch) const {
  if (scratch.listed_.size() < slots_.size()) scratch.listed_.resize(slots_.size());
  std::uint32_t* const first = scratch.listed_.data();
  std::uint32_t* next = first;
  for (std::uint32_t number = 0; const Slot& slot : slots_) {
    *next = number++;
    next += slot.owed != Owed::kNothing;
  }
  scratch.owed_.assign(first, next);
  std::size_t bits = 0;
  for (const std::uint32_t number : scratch.owed_) bits += cost(frame, slots_[number]);
  return bits;
}

// Nearness is worth at most four ticks of waiting, so the far ones lag but never starve. Returns
// the place in the list of the most urgent but the player's own.
std::size_t SnapshotBuilder::rank(const Frame& frame, const Camera& camera,
                                  Scratch& scratch) const {
  const sim::Box& area = camera.area;
  const int ring_pixels = (area.right - area.left + area.bottom - area.top) / 32 + 1;
  // In 2^32nds, to spare a division for each.
  const std::int64_t rings_per_pixel = (std::int64_t{1} << 32) / ring_pixels + 1;
  const Frame::Entry* const entries = frame.entries().data();
  const sim::Point origin = camera.origin;
  const std::uint32_t own = camera.own;
  std::vector<int>& urgency = scratch.urgency_;
  urgency.resize(scratch.owed_.size());
  int top = -1;
  for (std::size_t at = 0; at < urgency.size(); ++at) {
    const Slot& slot = slots_[scratch.owed_[at]];
    const sim::Point corner = entries[slot.index].place.corner;
    const int distance = slot.owed == Owed::kRemoval
                             ? 0
                             : std::abs(corner.x - origin.x) + std::abs(corner.y - origin.y);
    const int nearness = std::max(15 - static_cast<int>(distance * rings_per_pixel >> 32), 0);
    urgency[at] = slot.id == own ? -1 : slot.waited * 4 + nearness;
    top = std::max(top, urgency[at]);
  }
  return static_cast<std::size_t>(std::ranges::find(urgency, top) - urgency.begin());
}

void SnapshotBuilder::keep_most_urgent(const Frame& frame, const Camera& camera, std::size_t space,
                                       Scratch& scratch) {
  std::vector<std::uint32_t>& owed = scratch.owed_;
  const std::size_t first = rank(frame, camera, scratch);
  std::array<std::uint32_t, kMostUrgent + 1> bits_at{};
  std::size_t own = first;
  // Counted down from the top, so that however long the waits grow, the longest stands out.
  const int shift = kMostUrgent - 1 - scratch.urgency_[first];
  for (std::size_t at = 0; at < owed.size(); ++at) {
    int& urgency = scratch.urgency_[at];
    if (urgency < 0) own = at;
    urgency = urgency < 0 ? kMostUrgent : std::max(urgency + shift, 0);
    bits_at[urgency] += cost(frame, slots_[owed[at]]);
  }

  // When the first two do not fit together, they take turns at having a snapshot to themselves.
  // Any record fits one, since it then needs no bit for each slot.
  std::optional<std::size_t> alone;
  if (bits_at[kMostUrgent] + cost(frame, slots_[owed[first]]) > space) {
    alone = slots_[owed[own]].waited > 0 || slots_[owed[first]].waited == 0 ? own : first;
  }

  // Otherwise all above `bar` fit, and those at it share what is left.
  int bar = kMostUrgent;
  while (bits_at[bar] <= space) space -= bits_at[bar--];
  std::size_t kept = 0;
  for (std::size_t at = 0; at < owed.size(); ++at) {
    Slot& slot = slots_[owed[at]];
    const std::size_t bits = cost(frame, slot);
    // As numbers, since branches on these could not be foreseen.
    const std::size_t shares =
        std::size_t{scratch.urgency_[at] == bar} & std::size_t{bits <= space};
    const std::size_t goes =
        alone ? at == *alone : shares | std::size_t{scratch.urgency_[at] > bar};
    space -= shares * bits;
    owed[kept] = owed[at];
    kept += goes;
    slot.waited =
        static_cast<std::uint16_t>(std::min<std::size_t>(slot.waited + 1 - goes, UINT16_MAX));
  }
  owed.resize(kept);
}

void SnapshotBuilder::acknowledge(std::uint32_t tick, std::uint32_t before) {
  if (tick == 0 || tick > tick_ || tick_ - tick >= 64) return;
  // Bit n of `recent` is the tick n before `tick`. Only those still awaited are looked at: seldom
  // many.
  const std::uint64_t recent =
      (std::uint64_t{before} << 1 | 1) & ~std::uint64_t{0} >> (tick_ - tick);
  for (std::uint64_t waiting = unacked_; waiting != 0; waiting &= waiting - 1) {
    const auto bit = static_cast<std::uint32_t>(std::countr_zero(waiting));
    if ((recent >> (tick - bit) % 64 & 1) != 0) acked_ |= tick_bit(bit);
  }
  if (is_compact() && tick >= compact_from_ && (unacked_ & tick_bit(tick)) != 0) {
    known_tick_ = std::max(known_tick_, tick);
  }
  unacked_ &= ~acked_;
}

}  // namespace sidestep::protocol
