#include "protocol/snapshots/compact/decoder.hpp"

#include <utility>

#include "protocol/wire/writer.hpp"
#include "sim/core/utf8.hpp"

namespace sidestep::protocol::compact {
namespace {

int read_pace(BitReader& in) {
  const std::uint32_t pace = in.read_golomb(kVelocityOrder);
  return in.expect(pace <= INT32_MAX) ? static_cast<int>(pace) : 0;
}

Status read_status(BitReader& in) {
  const std::uint32_t states = in.read(kStateBits);
  const std::uint32_t health = in.read_golomb(kHealthOrder);
  in.expect(health < kHealthCount);
  return unpack_status(health << kStateBits | states);
}

std::bitset<kViewSlots> read_held(BitReader& in) {
  std::bitset<kViewSlots> slots;
  const Held held = read_choice(Held::kAll, in);
  if (held == Held::kAll) slots.set();
  if (held != Held::kListed) return slots;
  const std::uint64_t count = in.read_number();
  if (!in.expect(count <= kViewSlots)) return slots;
  for (std::size_t slot = 0; slot < count; ++slot) slots[slot] = in.read_flag();
  return slots;
}

/// The traits that a record shares with the entity in that slot, which is all but its name.
bool copy_model(const View& view, std::uint32_t slot, Traits& traits) {
  if (slot >= view.slots().size() || view.slots()[slot].id == 0) return false;
  traits = view.slots()[slot].traits;
  if (traits.large_properties) traits.properties = {};
  return true;
}

}  // namespace

SlotUpdate Decoder::Slot::state_at(std::uint32_t number, std::uint32_t later) const {
  const Motion now = motion_at(later);
  return {
      number, {now.corner(), static_cast<v1::Facing>(now.facing)}, {now.elevation(), aim}, status};
}

Decoder::Read Decoder::read(std::string_view bytes, const View* view, Snapshot& out) {
  BitReader in{bytes};
  if (const Read header = read_header(in, out); header != Read::kYes) return header;
  own_.clear();
  for (std::size_t at = kFeedbackNumbers; at < feedback_count_; ++at) {
    wire::Writer{own_}.write_varint(feedback_[at]);
  }
  out.own = own_;
  read_changes(in, view, out);
  const HeldSlots held = read_held(in);
  read_camera(in, out);
  if (!in.ok() || !read_sectors(in.rest(), out)) return Read::kMalformed;
  if (view != nullptr) carry_forward(held, *view, out);
  return Read::kYes;
}

Decoder::Read Decoder::glance(std::string_view bytes, Snapshot& out) {
  BitReader in{bytes};
  return read_header(in, out);
}

Decoder::Read Decoder::read_header(BitReader& in, Snapshot& out) {
  const bool is_short = in.read_flag();
  const std::int64_t tick =
      is_short ? std::int64_t{tick_} + static_cast<std::int16_t>(in.read(kShortTickBits) - tick_)
               : in.read(32);
  if (!in.expect(tick <= UINT32_MAX && (tick_ != 0 || !is_short))) return Read::kMalformed;
  if (tick <= tick_) return Read::kStale;
  last_tick_ = std::exchange(tick_, static_cast<std::uint32_t>(tick));

  feedback_count_ = feedback_.read(tick_, in);
  if (feedback_count_ < kFeedbackNumbers) return Read::kMalformed;
  out.clear();
  out.tick = tick_;
  out.last_input = static_cast<std::uint32_t>(feedback_[kLastInput]);
  out.input_depth = static_cast<std::uint32_t>(feedback_[kInputDepth]);
  return Read::kYes;
}

void Decoder::read_changes(BitReader& in, const View* view, Snapshot& out) {
  place_width_ = kFirstPlaceWidth;
  for (std::uint64_t next = 0;; ++next) {
    const Change change = read_choice(Change::kRemoval, in);
    if (change == Change::kEnd) return;
    next += in.read_golomb(kSlotGapOrder);
    if (!in.expect(next < kViewSlots)) return;
    const auto number = static_cast<std::uint32_t>(next);
    if (number >= slots_.size()) slots_.resize(number + 1);
    Slot& slot = slots_[number];
    if (change == Change::kRecord) {
      read_record(number, in, view, out);
    } else if (change == Change::kRemoval) {
      slot = {};
      out.removed.push_back(number);
    } else if (in.expect(slot.tick != 0)) {
      change == Change::kMotion ? read_place(slot, read_width(in), in) : read_parts(slot, in);
      slot.told_tick = tick_;
    }
  }
}

void Decoder::read_parts(Slot& slot, BitReader& in) {
  if (in.read_flag()) slot.aim = static_cast<std::uint8_t>(in.read(8));
  if (in.read_flag()) slot.status = read_status(in);
  if (in.read_flag()) slot.pace = read_pace(in);
  if (in.read_flag()) read_place(slot, read_width(in), in);
}

int Decoder::read_width(BitReader& in) {
  const std::int64_t width = std::int64_t{place_width_} + in.read_signed(0);
  if (in.expect(width >= 0 && width <= kWholePlace)) place_width_ = static_cast<int>(width);
  return place_width_;
}

void Decoder::read_place(Slot& slot, int width, BitReader& in) const {
  const auto read_near = [&](int was) {
    if (width == kWholePlace) return in.read_signed(kCoordinateOrder);
    const std::uint32_t first = static_cast<std::uint32_t>(was) - (1U << width) / 2;
    return static_cast<int>(first + lowest_bits(in.read(width) - first, width));
  };
  const sim::Point was = slot.motion_at(last_tick_).corner();
  slot.motion = read_motion(slot.pace, in);
  slot.motion.axes[Motion::kEast].move_to(read_near(was.x));
  slot.motion.axes[Motion::kSouth].move_to(read_near(was.y));
  slot.tick = tick_;
}

void Decoder::read_record(std::uint32_t number, BitReader& in, const View* view, Snapshot& out) {
  const std::uint32_t id = in.read_golomb(kIdOrder);
  const std::uint32_t model = in.read_golomb(0);
  const std::string_view traits = model == 0 ? in.read_bytes() : std::string_view{};
  const std::string_view name = in.read_bytes();
  Slot& slot = slots_[number] = {};
  if (in.read_flag()) slot.aim = static_cast<std::uint8_t>(in.read(8));
  if (in.read_flag()) slot.status = read_status(in);
  slot.pace = read_pace(in);
  read_place(slot, kWholePlace, in);
  if (view == nullptr) return;

  EntityState entity;
  in.expect(model == 0 ? read_entity(traits, entity).has_value()
                       : copy_model(*view, model - 1, entity.traits));
  in.expect(id != 0 && sim::is_utf8(name));
  entity.traits.name = name;
  const SlotUpdate now = slot.state_at(number, tick_);
  out.records.push_back(
      {number, {id, now.place, std::move(entity.traits), now.stance, now.status}});
}

void Decoder::read_camera(BitReader& in, Snapshot& out) {
  if (!in.expect(camera_.read(tick_, in) == kCameraNumbers && camera_[kAnchor] <= slots_.size()))
    return;
  const auto anchor = static_cast<std::size_t>(camera_[kAnchor]);
  const Motion from = anchor == 0 ? Motion{} : slots_[anchor - 1].motion_at(tick_);
  const auto sum = [&](int pixel, CameraNumber offset) {
    return static_cast<int>(pixel + static_cast<std::uint64_t>(unzigzag(camera_[offset])));
  };
  out.origin = {sum(from.corner().x, kX), sum(from.corner().y, kY)};
  out.elevation = sum(from.elevation(), kElevation);
  out.level = static_cast<std::uint32_t>(camera_[kLevel]);
  out.following = static_cast<std::uint32_t>(camera_[kFollowing]);
}

void Decoder::carry_forward(const HeldSlots& held, const View& view, Snapshot& out) const {
  auto record = out.records.begin();
  for (std::uint32_t number = 0; number < slots_.size(); ++number) {
    const Slot& slot = slots_[number];
    if (record != out.records.end() && record->slot == number) {
      ++record;
      continue;
    }
    const bool is_told = slot.told_tick == tick_;
    if (!is_told && (slot.tick == 0 || slot.motion.is_still() || held[number])) continue;
    const SlotUpdate now = slot.state_at(number, tick_);
    const EntityState* was = number < view.slots().size() ? &view.slots()[number] : nullptr;
    if (is_told || was == nullptr || was->place != now.place || was->stance != now.stance) {
      out.updates.push_back(now);
    }
  }
}

}  // namespace sidestep::protocol::compact
