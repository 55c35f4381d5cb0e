#include "server/journal/seating.hpp"

#include <algorithm>

#include "protocol/journal/datum.hpp"

namespace sidestep::server {
namespace {

constexpr std::uint32_t kHasInput = 1;

[[noreturn]] void refuse_step() {
  throw journal::Unreadable{"a step does not fit the room's seats"};
}

}  // namespace

Seating::Seating(const std::vector<SavedSeat>& seats) {
  for (const SavedSeat& seat : seats) add(seat);
}

void Seating::add(SavedSeat seat) {
  wishes_.push_back({seat.entity});
  seats_.push_back(std::move(seat));
}

void Seating::remove(std::size_t place) {
  seats_.erase(seats_.begin() + static_cast<std::ptrdiff_t>(place));
  wishes_.erase(wishes_.begin() + static_cast<std::ptrdiff_t>(place));
}

const SavedSeat& Seating::at(std::size_t place) const {
  if (place >= seats_.size()) refuse_step();
  return seats_[place];
}

std::uint32_t Seating::place_of(PlayerId player) const {
  const auto found = std::ranges::find(seats_, player, [](auto& seat) { return seat.profile.id; });
  return static_cast<std::uint32_t>(found - seats_.begin());
}

std::vector<SavedSeat> Seating::seats() const { return seats_; }

// A client's shown tick rises with the room's own, so their difference seldom changes.
Seating::Wish Seating::wish_of(const PlayerInput& input, std::uint32_t tick) {
  return {input.player,
          true,
          {static_cast<std::uint32_t>(input.stick.x), static_cast<std::uint32_t>(input.stick.y),
           input.buttons, input.pressed, input.aim, input.shown_tick == 0 ? 0U : 1U,
           input.shown_tick == 0 ? 0 : tick - input.shown_tick}};
}

PlayerInput Seating::input_of(const Wish& wish, std::uint32_t tick) {
  const auto [x, y, buttons, pressed, aim, shows, lag] = wish.numbers;
  const auto tilt = [](std::uint32_t bits) {
    return std::clamp(static_cast<int>(bits), -sim::kFullTilt, sim::kFullTilt);
  };
  return {wish.entity, {tilt(x), tilt(y)}, buttons, pressed, aim, shows == 0 ? 0 : tick - lag};
}

void Seating::write_inputs(std::span<const PlayerInput> inputs, std::uint32_t tick,
                           stored::Tick& out) {
  std::uint32_t skipped = 0;
  for (Wish& last : wishes_) {
    Wish now{last.entity};
    if (!inputs.empty() && inputs.front().player == last.entity) {
      now = wish_of(inputs.front(), tick);
      inputs = inputs.subspan(1);
    }
    if (now == last) {
      ++skipped;
      continue;
    }
    std::uint32_t mask = now.present ? kHasInput : 0;
    for (std::size_t at = 0; at < now.numbers.size(); ++at) {
      if (now.numbers[at] == last.numbers[at]) continue;
      mask |= 2U << at;
      out.add_changes(static_cast<std::int32_t>(now.numbers[at] - last.numbers[at]));
    }
    out.add_skips(std::exchange(skipped, 0));
    out.add_masks(mask);
    last = now;
  }
}

std::vector<PlayerInput> Seating::read_inputs(const stored::Tick& stored, std::uint32_t tick) {
  if (stored.skips_size() != stored.masks_size()) refuse_step();
  std::size_t place = 0;
  int change = 0;
  for (int listed = 0; listed < stored.masks_size(); ++listed) {
    place += stored.skips(listed);
    if (place >= wishes_.size()) refuse_step();
    Wish& wish = wishes_[place++];
    const std::uint32_t mask = stored.masks(listed);
    wish.present = (mask & kHasInput) != 0;
    for (std::size_t at = 0; at < wish.numbers.size(); ++at) {
      if ((mask & 2U << at) == 0) continue;
      if (change == stored.changes_size()) refuse_step();
      wish.numbers[at] += static_cast<std::uint32_t>(stored.changes(change++));
    }
  }
  std::vector<PlayerInput> inputs;
  inputs.reserve(wishes_.size());
  for (const Wish& wish : wishes_) {
    if (wish.present && wish.entity) inputs.push_back(input_of(wish, tick));
  }
  return inputs;
}

void Seating::write_messages(std::span<const PlayerMessage> messages, StoredMessages& out) const {
  auto sender = wishes_.begin();
  for (const auto& [player, name, value] : messages) {
    if (!player) continue;  // No script hears a spectator.
    sender = std::ranges::find(sender, wishes_.end(), player, &Wish::entity);
    stored::Message& message = *out.Add();
    message.set_seat(static_cast<std::uint32_t>(sender - wishes_.begin()));
    message.set_name(name);
    journal::write_datum(value, *message.mutable_value());
  }
}

std::vector<PlayerMessage> Seating::read_messages(const StoredMessages& stored) const {
  std::vector<PlayerMessage> messages;
  for (const stored::Message& message : stored) {
    messages.push_back(
        {at(message.seat()).entity, message.name(), journal::read_datum(message.value())});
  }
  return messages;
}

}  // namespace sidestep::server
