#include "protocol/snapshots/snapshot_builder.hpp"
#include "protocol/wire/reader.hpp"

// How a snapshot builder writes what it has chosen, for a client that has asked for compact
// snapshots. docs/compact-snapshots.md describes the bits, and compact/decoder.cpp reads them.

namespace sidestep::protocol {
namespace {

using compact::BitWriter;
using compact::Change;

// The most that each takes, in bits.
constexpr std::uint32_t kChangeBits = 4 + 1;  // And one for each slot that there is.
constexpr std::uint32_t kPartsBits = 4;
constexpr std::uint32_t kAimBits = 8;
constexpr std::uint32_t kStatusBits = compact::kStateBits + 35;
constexpr std::uint32_t kPaceBits = 25;
constexpr std::uint32_t kWidthBits = 9;
constexpr std::uint32_t kWholeCoordinateBits = 50;
constexpr std::uint32_t kIdBits = 57;
constexpr std::uint32_t kTextBits = 18 + 7;
constexpr std::uint32_t kRecordBits = kChangeBits + kIdBits + 1 + 2 * kTextBits + 2 + kAimBits +
                                      kStatusBits + kPaceBits + 2 * kWholeCoordinateBits;
/// The end of the changes, the length of the list of held slots, the padding and `more_sectors`.
constexpr std::size_t kClosingBits = 2 + 2 + 17 + 7 + 24;

/// A record may borrow the traits of an entity in one of so many slots.
constexpr std::size_t kModelSlots = 15;

void write_status(Status status, BitWriter& out) {
  out.write(pack(status), compact::kStateBits);
  out.write_golomb(status.health, compact::kHealthOrder);
}

void write_place(const Frame& frame, std::uint32_t index, int width, BitWriter& out) {
  out.copy(frame.tracker(index).code(), frame.tracker(index).code_bits());
  const sim::Point corner = frame.entries()[index].place.corner;
  for (const int pixel : {corner.x, corner.y}) {
    width == compact::kWholePlace ? out.write_signed(pixel, compact::kCoordinateOrder)
                                  : out.write(static_cast<std::uint32_t>(pixel), width);
  }
}

}  // namespace

/// What a client lacks of an entity whose record it has.
struct SnapshotBuilder::Parts {
  bool aim = false;
  bool status = false;
  bool pace = false;
  bool motion = false;
  int place_width = 0;

  [[nodiscard]] bool has_more_than_motion() const { return aim || status || pace; }
};

void SnapshotBuilder::turn_compact() {
  if (is_compact()) return;
  compact_from_ = tick_ + 1;
  for (Slot& slot : slots_) {
    if (slot.id != 0 && slot.owed != Owed::kRemoval) slot.owe(Owed::kRecord);
  }
}

void SnapshotBuilder::write_compact(const Frame& frame, const Camera& camera,
                                    const Feedback& feedback, std::size_t budget_bytes,
                                    Scratch& scratch, std::string& out) {
  if (own_slot_ < slots_.size()) sim::prefetch(&frame.alteration(slots_[own_slot_].index));
  BitWriter bits{out};
  const std::uint32_t tick = frame.tick();
  const bool is_short =
      known_tick_ != 0 && tick - known_tick_ < 1U << (compact::kShortTickBits - 1);
  bits.write(tick, bits.write_flag(is_short) ? compact::kShortTickBits : 32);
  write_feedback(feedback, tick, scratch, bits);

  const auto less = [](std::size_t from, std::size_t taken) {
    return from - std::min(from, taken);
  };
  const std::size_t left =
      less(8 * (budget_bytes + feedback.own.size()),
           bits.size() + kClosingBits + compact::TrendWriter::most_bits(compact::kCameraNumbers));
  // Each slot may add a bit to the gaps between changes, and one to the list of those that are
  // held.
  const std::size_t space = less(left, 2 * slots_.size());
  compact::Held held = compact::Held::kNone;
  if (!choose(frame, camera, space, scratch)) {
    constexpr std::size_t kLongestGapBits = 22;
    const std::size_t first = scratch.owed_.empty() ? 0 : cost(frame, slots_[scratch.owed_[0]]);
    held = first > space || left < 2 * slots_.size() ? compact::Held::kAll : compact::Held::kListed;
    if (first + kLongestGapBits > left) scratch.owed_.clear();
  }
  write_changes(frame, scratch, bits);
  write_held(held, tick, bits);
  write_camera(camera, frame, bits);
  bits.pad();
  out += scratch.sectors_;
}

void SnapshotBuilder::write_feedback(const Feedback& feedback, std::uint32_t tick, Scratch& scratch,
                                     BitWriter& out) {
  constexpr std::size_t kLongestVarint = 10;
  std::vector<std::uint64_t>& numbers = scratch.numbers_;
  numbers.resize(compact::kFeedbackNumbers);
  numbers[compact::kLastInput] = feedback.last_input;
  numbers[compact::kInputDepth] = feedback.input_depth;
  std::uint64_t number = 0;
  for (std::string_view own = feedback.own; wire::take_varint(own, kLongestVarint, number);) {
    numbers.push_back(number);
  }
  feedback_.write(numbers, tick, known_tick_, out);
}

// Each snapshot from the known one on was exact in every slot that it did not hold, so the client
// has those as they were then or later.
SnapshotBuilder::Parts SnapshotBuilder::parts_owed(const Frame& frame, const Slot& slot) const {
  const compact::MotionTracker& tracker = frame.tracker(slot.index);
  const std::uint32_t known = slot.held_tick >= known_tick_ ? 0 : known_tick_;
  Parts parts{.pace = tracker.pace_tick() > known,
              .motion = frame.entries()[slot.index].steered_tick > known,
              .place_width = tracker.place_width(known)};
  if (slot.owed == Owed::kPlace) return parts;
  const Frame::Alteration& alteration = frame.alteration(slot.index);
  parts.aim = alteration.aim_tick > known;
  parts.status = slot.owed == Owed::kStatus && alteration.status_tick > known;
  return parts;
}

std::uint32_t SnapshotBuilder::compact_cost(const Frame& frame, const Slot& slot) const {
  if (slot.owed == Owed::kRemoval) return kChangeBits;
  const auto code_bits = static_cast<std::uint32_t>(frame.tracker(slot.index).code_bits());
  if (slot.owed == Owed::kRecord) {
    const std::size_t bytes =
        frame.shared_traits(slot.index).size() + frame.traits(slot.index).name.size();
    return static_cast<std::uint32_t>(8 * bytes) + kRecordBits + code_bits;
  }
  const Parts parts = parts_owed(frame, slot);
  const std::uint32_t coordinate_bits =
      parts.place_width == compact::kWholePlace ? kWholeCoordinateBits : parts.place_width;
  return kChangeBits + (parts.has_more_than_motion() ? kPartsBits : 0) +
         (parts.aim ? kAimBits : 0) + (parts.status ? kStatusBits : 0) +
         (parts.pace ? kPaceBits : 0) +
         (parts.motion ? kWidthBits + code_bits + 2 * coordinate_bits : 0);
}

void SnapshotBuilder::write_changes(const Frame& frame, const Scratch& scratch, BitWriter& out) {
  std::uint32_t next = 0;
  int place_width = compact::kFirstPlaceWidth;
  for (const std::uint32_t number : scratch.owed_) {
    const auto begin = [&](Change change) {
      write_choice(change, Change::kRemoval, out);
      out.write_golomb(number - std::exchange(next, number + 1), compact::kSlotGapOrder);
    };
    Slot& slot = slots_[number];
    slot.note_sent(frame.tick());
    if (slot.owed >= Owed::kRecord) {
      begin(slot.owed == Owed::kRecord ? Change::kRecord : Change::kRemoval);
      if (slot.owed == Owed::kRecord) write_record(frame, slot, out);
      continue;
    }
    const compact::MotionTracker& tracker = frame.tracker(slot.index);
    const Parts parts = parts_owed(frame, slot);
    if (parts.has_more_than_motion()) {
      const Frame::Alteration& alteration = frame.alteration(slot.index);
      begin(Change::kParts);
      if (out.write_flag(parts.aim)) out.write(alteration.stance.aim, 8);
      if (out.write_flag(parts.status)) write_status(alteration.status, out);
      if (out.write_flag(parts.pace)) out.write_golomb(tracker.pace(), compact::kVelocityOrder);
      out.write_flag(parts.motion);
    } else if (parts.motion) {
      begin(Change::kMotion);
    }
    if (!parts.motion) continue;
    out.write_signed(parts.place_width - std::exchange(place_width, parts.place_width), 0);
    write_place(frame, slot.index, place_width, out);
  }
  write_choice(Change::kEnd, Change::kRemoval, out);
}

void SnapshotBuilder::write_record(const Frame& frame, const Slot& slot, BitWriter& out) const {
  const std::string& traits = frame.shared_traits(slot.index);
  const auto models = std::span{slots_}.first(std::min(slots_.size(), kModelSlots));
  const auto model = std::ranges::find_if(models, [&](const Slot& other) {
    return other.id != 0 && other.owed < Owed::kRecord &&
           frame.shared_traits(other.index) == traits;
  });
  out.write_golomb(slot.id, compact::kIdOrder);
  if (model == models.end()) {
    out.write_golomb(0, 0);
    out.write_bytes(traits);
  } else {
    out.write_golomb(static_cast<std::uint32_t>(model - models.begin()) + 1, 0);
  }
  out.write_bytes(frame.traits(slot.index).name);
  const Frame::Alteration& alteration = frame.alteration(slot.index);
  if (out.write_flag(alteration.stance.aim != 0)) out.write(alteration.stance.aim, 8);
  if (out.write_flag(alteration.status != Status{})) write_status(alteration.status, out);
  out.write_golomb(frame.tracker(slot.index).pace(), compact::kVelocityOrder);
  write_place(frame, slot.index, compact::kWholePlace, out);
}

// Left to itself, the client would carry such an entity on through whatever has stopped it.
void SnapshotBuilder::write_held(compact::Held held, std::uint32_t tick, BitWriter& out) {
  write_choice(held, compact::Held::kAll, out);
  if (held == compact::Held::kNone) return;
  if (held == compact::Held::kListed) out.write_number(slots_.size());
  for (Slot& slot : slots_) {
    const bool is_left_out = slot.owed != Owed::kNothing && !slot.was_sent(tick);
    if (is_left_out) slot.held_tick = tick;
    if (held == compact::Held::kListed) out.write_flag(is_left_out);
  }
}

void SnapshotBuilder::write_camera(const Camera& camera, const Frame& frame, BitWriter& out) {
  if (camera.own != 0 && (own_slot_ >= slots_.size() || slots_[own_slot_].id != camera.own)) {
    own_slot_ = static_cast<std::uint32_t>(std::ranges::find(slots_, camera.own, &Slot::id) -
                                           slots_.begin());
  }
  const Slot* own = camera.own != 0 && own_slot_ < slots_.size() ? &slots_[own_slot_] : nullptr;
  const bool anchors =
      own != nullptr && own->owed != Owed::kRemoval && own->held_tick != frame.tick();
  const sim::Point from = anchors ? frame.entries()[own->index].place.corner : sim::Point{};
  const int from_elevation = anchors ? frame.alteration(own->index).stance.elevation : 0;
  std::array<std::uint64_t, compact::kCameraNumbers> numbers{};
  numbers[compact::kAnchor] = anchors ? own_slot_ + 1 : 0;
  numbers[compact::kLevel] = camera.level;
  numbers[compact::kFollowing] = camera.following;
  numbers[compact::kX] = compact::zigzag(camera.origin.x - from.x);
  numbers[compact::kY] = compact::zigzag(camera.origin.y - from.y);
  numbers[compact::kElevation] = compact::zigzag(camera.elevation - from_elevation);
  camera_.write(numbers, frame.tick(), known_tick_, out);
}

}  // namespace sidestep::protocol
