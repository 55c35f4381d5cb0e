#include "protocol/snapshots/viewer.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <optional>
#include <utility>

#include "sim/core/boxes.hpp"

namespace sidestep::protocol {
namespace {

constexpr int kMostUrgent = 255;
/// The rest of a snapshot is kept for entities, however many planes move.
constexpr std::size_t kMostSectorBytes = 400;

constexpr std::uint64_t tick_bit(std::uint32_t tick) { return std::uint64_t{1} << tick % 64; }

/// The bits that the ticks in (last, now] take over from older ones.
constexpr std::uint64_t expired_bits(std::uint32_t last, std::uint32_t now) {
  if (now - last >= 64) return ~std::uint64_t{0};
  return std::rotl((std::uint64_t{1} << (now - last)) - 1, static_cast<int>((last + 1) % 64));
}

}  // namespace

void Viewer::Slot::owe(Owed what) {
  owed = what;
  carried = 0;
  since = Owed::kNothing;
}

// Starting a record afresh at each step would leave a walker's record never acknowledged.
void Viewer::Slot::note_change(Owed what) {
  if (what >= owed) {
    owe(what);
  } else {
    since = std::max(since, what);
  }
}

void Viewer::write(const Frame& frame, const Camera& camera, std::size_t budget_bytes,
                   Scratch& scratch, v1::Snapshot& out) {
  const std::uint64_t expired = expired_bits(tick_, frame.tick());
  out.Clear();
  if (!frame.sectors().entries().empty()) {
    budget_bytes -=
        sectors_.write(frame.sectors(), {tick_, tick_bit(frame.tick()), acked_, expired},
                       std::min(budget_bytes - kLeastBudgetBytes, kMostSectorBytes), out);
  }
  review_slots(frame, camera, expired, scratch);
  admit(frame, camera, scratch);

  scratch.owed_.clear();
  std::size_t wanted = 0;
  for (std::uint32_t number = 0; number < slots_.size(); ++number) {
    if (slots_[number].owed == Owed::kNothing) continue;
    scratch.owed_.push_back(number);
    wanted += cost(frame, slots_[number]);
  }
  const std::size_t space = budget_bytes - kMostHeaderBytes - (slots_.size() + 7) / 8;
  if (wanted > space) keep_most_urgent(frame, camera, space, scratch);

  out.set_tick(frame.tick());
  out.set_x(camera.origin.x);
  out.set_y(camera.origin.y);
  out.set_level(camera.level);
  out.set_elevation(camera.elevation);
  for (const std::uint32_t number : scratch.owed_) write_slot(frame, camera.origin, number, out);

  tick_ = frame.tick();
  acked_ = 0;
  lost_ += std::popcount(unacked_ & expired);
  unacked_ = (unacked_ & ~expired) | tick_bit(tick_);
}

// Acknowledgements speak of earlier snapshots, so they are applied before this tick's changes.
void Viewer::review_slots(const Frame& frame, const Camera& camera, std::uint64_t expired,
                          Scratch& scratch) {
  const sim::Box kept = sim::grown(camera.area, kViewHysteresis);
  if (scratch.marks_.size() < frame.entries().size()) scratch.marks_.resize(frame.entries().size());
  ++scratch.mark_;
  // A viewer's slots have left the cache since its last tick.
  for (std::size_t at = 0; at < slots_.size(); at += 2) __builtin_prefetch(&slots_[at], 1);
  for (Slot& slot : slots_) {
    if ((slot.carried & acked_) != 0) {
      if (slot.owed == Owed::kRemoval) slot.id = 0;
      slot.owe(slot.since);
    }
    if (slot.id == 0) continue;
    slot.carried &= ~expired;

    const Frame::Entry& entry = frame.entries()[slot.index];
    const bool alive = entry.id == slot.id;
    if (alive) scratch.marks_[slot.index] = scratch.mark_;
    if (slot.owed == Owed::kRemoval) {
      // It takes its old slot back, so that the client never holds one entity twice.
      if (alive && camera.sees(entry, camera.area)) slot.owe(Owed::kRecord);
    } else if (!alive || !camera.sees(entry, kept)) {
      slot.owe(Owed::kRemoval);
    } else if (entry.altered_tick > tick_) {
      slot.note_change(alteration_of(frame, slot));
    } else if (entry.moved_tick > tick_) {
      slot.note_change(Owed::kPlace);
    }
    if (slot.owed >= Owed::kPlace && slot.owed < Owed::kRecord &&
        !can_pack(entry.place.corner, camera.origin)) {
      slot.owe(Owed::kRecord);
    }
  }
  while (!slots_.empty() && slots_.back().id == 0) slots_.pop_back();
}

Viewer::Owed Viewer::alteration_of(const Frame& frame, const Slot& slot) const {
  const Frame::Alteration& alteration = frame.alteration(slot.index);
  if (alteration.traits_tick > tick_) return Owed::kRecord;
  return alteration.status_tick > tick_ ? Owed::kStatus : Owed::kStance;
}

void Viewer::admit(const Frame& frame, const Camera& camera, Scratch& scratch) {
  std::size_t number = 0;
  frame.for_each_in(camera.area, [&](std::uint32_t index) {
    if (scratch.marks_[index] == scratch.mark_) return;
    if (!camera.sees(frame.entries()[index], camera.area)) return;
    const std::uint32_t id = frame.entries()[index].id;
    while (number < slots_.size() && slots_[number].id != 0) ++number;
    // However thick the crowd, the last slot is kept for the player's own entity.
    if (number >= (id == camera.own ? kViewSlots : kViewSlots - 1)) return;
    if (number == slots_.size()) slots_.emplace_back();
    slots_[number] = {.index = index, .id = id, .owed = Owed::kRecord};
  });
}

// Nearness is worth at most four ticks of waiting, so the far ones lag but never starve. Returns
// the place in the list of the most urgent but the player's own.
std::size_t Viewer::rank(const Frame& frame, const Camera& camera, Scratch& scratch) const {
  const sim::Box& area = camera.area;
  const int ring_pixels = (area.right - area.left + area.bottom - area.top) / 32 + 1;
  std::vector<int>& urgency = scratch.urgency_;
  urgency.clear();
  for (const std::uint32_t number : scratch.owed_) {
    const Slot& slot = slots_[number];
    const sim::Point corner = frame.entries()[slot.index].place.corner;
    const int distance = slot.owed == Owed::kRemoval ? 0
                                                     : std::abs(corner.x - camera.origin.x) +
                                                           std::abs(corner.y - camera.origin.y);
    const int nearness = std::max(15 - distance / ring_pixels, 0);
    urgency.push_back(slot.id == camera.own ? -1 : slot.waited * 4 + nearness);
  }
  // Counted down from the top, so that however long the waits grow, the longest stands out.
  const auto first = std::ranges::max_element(urgency);
  const int top = *first;
  for (int& each : urgency) {
    each = each < 0 ? kMostUrgent : std::max(kMostUrgent - 1 - (top - each), 0);
  }
  return static_cast<std::size_t>(first - urgency.begin());
}

void Viewer::keep_most_urgent(const Frame& frame, const Camera& camera, std::size_t space,
                              Scratch& scratch) {
  std::vector<std::uint32_t>& owed = scratch.owed_;
  const std::size_t first = rank(frame, camera, scratch);
  std::array<std::uint32_t, kMostUrgent + 1> bytes_at{};
  std::size_t own = first;
  for (std::size_t at = 0; at < owed.size(); ++at) {
    bytes_at[scratch.urgency_[at]] += cost(frame, slots_[owed[at]]);
    if (scratch.urgency_[at] == kMostUrgent) own = at;
  }

  // When the first two do not fit together, they take turns at having a snapshot to themselves.
  // Any record fits one, since it then needs no `moved`.
  std::optional<std::size_t> alone;
  if (bytes_at[kMostUrgent] + cost(frame, slots_[owed[first]]) > space) {
    alone = slots_[owed[own]].waited > 0 || slots_[owed[first]].waited == 0 ? own : first;
  }

  // Otherwise all above `bar` fit, and those at it share what is left.
  int bar = kMostUrgent;
  while (bytes_at[bar] <= space) space -= bytes_at[bar--];
  std::size_t kept = 0;
  for (std::size_t at = 0; at < owed.size(); ++at) {
    Slot& slot = slots_[owed[at]];
    const bool shares = scratch.urgency_[at] == bar && cost(frame, slot) <= space;
    if (shares) space -= cost(frame, slot);
    if (alone ? at == *alone : shares || scratch.urgency_[at] > bar) {
      owed[kept++] = owed[at];
    } else if (slot.waited < UINT16_MAX) {
      ++slot.waited;
    }
  }
  owed.resize(kept);
}

void Viewer::write_slot(const Frame& frame, sim::Point origin, std::uint32_t number,
                        v1::Snapshot& out) {
  Slot& slot = slots_[number];
  const Frame::Entry& entry = frame.entries()[slot.index];
  slot.carried |= tick_bit(frame.tick());
  slot.waited = 0;
  if (slot.owed < Owed::kRecord) {
    std::string& moved = *out.mutable_moved();
    while (moved.size() <= number / 8) moved.push_back(0);
    moved[number / 8] = static_cast<char>(moved[number / 8] | 1 << number % 8);
    if (slot.owed == Owed::kPlace) {
      out.add_places(pack(entry.place, origin));
      return;
    }
    const Bearing& bearing = frame.alteration(slot.index).bearing;
    const bool with_status = slot.owed == Owed::kStatus;
    out.add_places(pack(entry.place, origin) | kStanceFollows);
    out.add_stances(pack(bearing.stance) | (with_status ? kStatusFollows : 0));
    if (with_status) out.add_states(pack(bearing.status));
  } else if (slot.owed == Owed::kRecord) {
    v1::Entity& record = *out.add_entities();
    record.set_slot(number);
    write_entity(slot.id, entry.place, frame.traits(slot.index), record);
    write_bearing(frame.alteration(slot.index).bearing, record);
  } else {
    out.add_removed(number);
  }
}

std::uint32_t Viewer::cost(const Frame& frame, const Slot& slot) {
  // By `Owed`, with each varint at its longest.
  static constexpr std::array<std::uint32_t, 6> kBytes{0, 4, 4 + 5, 4 + 5 + 5, 0, 2};
  if (slot.owed == Owed::kRecord) return frame.record_bytes(slot.index);
  return kBytes[static_cast<std::size_t>(slot.owed)];
}

void Viewer::acknowledge(std::uint32_t tick, std::uint32_t before) {
  if (tick == 0 || tick > tick_ || tick_ - tick >= 64) return;
  // Bit n of `recent` is the tick n before `tick`. Only news is looked at, which is seldom much.
  const std::uint64_t recent =
      (std::uint64_t{before} << 1 | 1) & ~std::uint64_t{0} >> (tick_ - tick);
  for (std::uint64_t waiting = unacked_; waiting != 0; waiting &= waiting - 1) {
    const auto bit = static_cast<std::uint32_t>(std::countr_zero(waiting));
    if ((recent >> (tick - bit) % 64 & 1) != 0) acked_ |= tick_bit(bit);
  }
  unacked_ &= ~acked_;
}

std::uint32_t Viewer::take_lost() { return std::exchange(lost_, 0); }

}  // namespace sidestep::protocol
