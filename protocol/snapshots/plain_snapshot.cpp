#include <array>

#include "protocol/proto/schema.hpp"
#include "protocol/snapshots/snapshot_builder.hpp"
#include "protocol/wire/writer.hpp"

// How a snapshot builder writes what it has chosen, as game.proto's Snapshot.

namespace sidestep::protocol {

void SnapshotBuilder::write_plain(const Frame& frame, const Camera& camera,
                                  const Feedback& feedback, std::size_t budget_bytes,
                                  Scratch& scratch, std::string& out) {
  choose(frame, camera, 8 * (budget_bytes - kMostHeaderBytes - (slots_.size() + 7) / 8), scratch);
  using Fields = schema::Snapshot;
  wire::Writer writer{out};
  writer.write(Fields::tick, frame.tick());
  writer.write(Fields::last_input, feedback.last_input);
  writer.write(Fields::input_depth, feedback.input_depth);
  writer.write(Fields::x, camera.origin.x);
  writer.write(Fields::y, camera.origin.y);
  writer.write(Fields::level, camera.level);
  writer.write(Fields::own, feedback.own);
  writer.write(Fields::elevation, camera.elevation);
  write_slots(frame, camera.origin, scratch, out);
  out += scratch.sectors_;
  writer.write(Fields::following, camera.following);
}

void SnapshotBuilder::write_slots(const Frame& frame, sim::Point origin, Scratch& scratch,
                                  std::string& out) {
  const Frame::Entry* const entries = frame.entries().data();
  std::array<std::uint8_t, kViewSlots / 8> moved{};
  std::size_t moved_bytes = 0;
  scratch.removed_.clear();
  scratch.records_.clear();
  scratch.stances_.clear();
  scratch.states_.clear();
  scratch.places_.resize(scratch.owed_.size());
  std::uint32_t* place = scratch.places_.data();
  for (const std::uint32_t number : scratch.owed_) {
    Slot& slot = slots_[number];
    slot.note_sent(frame.tick());
    if (slot.owed == Owed::kPlace) {
      *place++ = pack(entries[slot.index].place, origin);
    } else if (slot.owed < Owed::kRecord) {
      const Frame::Alteration& alteration = frame.alteration(slot.index);
      const bool with_status = slot.owed == Owed::kStatus;
      *place++ = pack(entries[slot.index].place, origin) | kStanceFollows;
      scratch.stances_.push_back(pack(alteration.stance) | (with_status ? kStatusFollows : 0));
      if (with_status) scratch.states_.push_back(pack(alteration.status));
    } else {
      (slot.owed == Owed::kRecord ? scratch.records_ : scratch.removed_).push_back(number);
      continue;
    }
    moved[number / 8] |= static_cast<std::uint8_t>(1 << number % 8);
    moved_bytes = number / 8 + 1;
  }
  scratch.places_.resize(place - scratch.places_.data());

  using Fields = schema::Snapshot;
  wire::Writer writer{out};
  writer.write(Fields::removed, scratch.removed_);
  for (const std::uint32_t number : scratch.records_) {
    const Slot& slot = slots_[number];
    const Frame::Alteration& alteration = frame.alteration(slot.index);
    const EntityParts entity{slot.id, entries[slot.index].place, frame.traits(slot.index),
                             alteration.stance, alteration.status};
    writer.nest(Fields::entities, [&] { write_entity_parts(number, entity, out); });
  }
  writer.write(Fields::moved,
               std::string_view{reinterpret_cast<const char*>(moved.data()), moved_bytes});
  writer.write(Fields::places, scratch.places_);
  writer.write(Fields::stances, scratch.stances_);
  writer.write(Fields::states, scratch.states_);
}

std::uint32_t SnapshotBuilder::plain_cost(const Frame& frame, const Slot& slot) {
  // By `Owed`, with each varint at its longest.
  static constexpr std::array<std::uint32_t, 6> kBytes{0, 4, 4 + 5, 4 + 5 + 5, 0, 2};
  if (slot.owed == Owed::kRecord) return 8 * frame.record_bytes(slot.index);
  return 8 * kBytes[static_cast<std::size_t>(slot.owed)];
}

}  // namespace sidestep::protocol
