#include "server/journal/seat_table.hpp"

#include <algorithm>

#include "protocol/journal/table_codec.hpp"

namespace sidestep::server {
namespace {

constexpr std::uint32_t kHasInput = 1;

[[noreturn]] void refuse_step() {
  throw journal::Unreadable{"a step does not fit the room's seats"};
}

}  // namespace

SeatTable::SeatTable(const std::vector<SavedSeat>& seats) {
  for (const SavedSeat& seat : seats) add(seat);
}

void SeatTable::add(SavedSeat seat) {
  inputs_.push_back({seat.entity});
  seats_.push_back(std::move(seat));
}

void SeatTable::remove(std::size_t place) {
  seats_.erase(seats_.begin() + static_cast<std::ptrdiff_t>(place));
  inputs_.erase(inputs_.begin() + static_cast<std::ptrdiff_t>(place));
}

const SavedSeat& SeatTable::at(std::size_t place) const {
  if (place >= seats_.size()) refuse_step();
  return seats_[place];
}

std::uint32_t SeatTable::place_of(PlayerId player) const {
  const auto found = std::ranges::find(seats_, player, [](auto& seat) { return seat.profile.id; });
  return static_cast<std::uint32_t>(found - seats_.begin());
}

// A client's shown tick rises with the room's own, so their difference seldom changes.
SeatTable::StoredInput SeatTable::stored_input_of(const sim::PlayerIntent& given,
                                                  std::uint32_t tick) {
  const sim::Intent& input = given.intent;
  return {given.player,
          true,
          {static_cast<std::uint32_t>(input.stick.x), static_cast<std::uint32_t>(input.stick.y),
           input.buttons, input.pressed, input.aim, input.shown_tick == 0 ? 0U : 1U,
           input.shown_tick == 0 ? 0 : tick - input.shown_tick}};
}

sim::PlayerIntent SeatTable::input_of(const StoredInput& last, std::uint32_t tick) {
  const auto [x, y, buttons, pressed, aim, shows, lag] = last.numbers;
  const auto tilt = [](std::uint32_t bits) {
    return std::clamp(static_cast<int>(bits), -sim::kFullTilt, sim::kFullTilt);
  };
  return {last.entity,
          {.stick = {tilt(x), tilt(y)},
           .buttons = buttons,
           .aim = aim,
           .pressed = pressed,
           .shown_tick = shows == 0 ? 0 : tick - lag}};
}

void SeatTable::write_change(const StoredInput& last, const StoredInput& now,
                             std::uint32_t& skipped, stored::Tick& out) {
  std::uint32_t mask = now.present ? kHasInput : 0;
  for (std::size_t at = 0; at < now.numbers.size(); ++at) {
    if (now.numbers[at] == last.numbers[at]) continue;
    mask |= 2U << at;
    out.add_changes(static_cast<std::int32_t>(now.numbers[at] - last.numbers[at]));
  }
  out.add_skips(std::exchange(skipped, 0));
  out.add_masks(mask);
}

void SeatTable::write_inputs(std::span<const sim::PlayerIntent> inputs, std::uint32_t tick,
                             stored::Tick& out) {
  std::uint32_t skipped = 0;
  for (StoredInput& last : inputs_) {
    StoredInput now{last.entity};
    if (!inputs.empty() && inputs.front().player == last.entity) {
      now = stored_input_of(inputs.front(), tick);
      inputs = inputs.subspan(1);
    }
    if (now == last) {
      ++skipped;
      continue;
    }
    write_change(last, now, skipped, out);
    last = now;
  }
}

stored::Tick SeatTable::held_inputs() const {
  stored::Tick out;
  std::uint32_t skipped = 0;
  for (const StoredInput& held : inputs_) write_change({}, held, skipped, out);
  return out;
}

std::vector<sim::PlayerIntent> SeatTable::read_inputs(const stored::Tick& stored,
                                                      std::uint32_t tick) {
  if (stored.skips_size() != stored.masks_size()) refuse_step();
  std::size_t place = 0;
  int change = 0;
  for (int listed = 0; listed < stored.masks_size(); ++listed) {
    place += stored.skips(listed);
    if (place >= inputs_.size()) refuse_step();
    StoredInput& last = inputs_[place++];
    const std::uint32_t mask = stored.masks(listed);
    last.present = (mask & kHasInput) != 0;
    for (std::size_t at = 0; at < last.numbers.size(); ++at) {
      if ((mask & 2U << at) == 0) continue;
      if (change == stored.changes_size()) refuse_step();
      last.numbers[at] += static_cast<std::uint32_t>(stored.changes(change++));
    }
  }
  std::vector<sim::PlayerIntent> inputs;
  inputs.reserve(inputs_.size());
  for (const StoredInput& last : inputs_) {
    if (last.present && last.entity) inputs.push_back(input_of(last, tick));
  }
  return inputs;
}

void SeatTable::write_messages(std::span<const HeardMessage> messages, StoredMessages& out) const {
  auto sender = seats_.begin();
  for (const HeardMessage& heard : messages) {
    stored::Message& message = *out.Add();
    if (const auto* line = std::get_if<SpokenLine>(&heard)) {
      sender = std::ranges::find(sender, seats_.end(), line->speaker, person_in<SavedSeat>);
      message.set_chat(line->text);
    } else {
      const auto& [player, name, value] = std::get<PlayerMessage>(heard);
      sender = std::ranges::find(sender, seats_.end(), player, &SavedSeat::entity);
      message.set_name(name);
      journal::write_datum(value, *message.mutable_value());
    }
    message.set_seat(static_cast<std::uint32_t>(sender - seats_.begin()));
  }
}

std::vector<HeardMessage> SeatTable::read_messages(const StoredMessages& stored) const {
  std::vector<HeardMessage> messages;
  for (const stored::Message& message : stored) {
    const SavedSeat& seat = at(message.seat());
    if (message.has_chat()) {
      messages.emplace_back(SpokenLine{person_in(seat), message.chat()});
    } else {
      messages.emplace_back(
          PlayerMessage{seat.entity, message.name(), journal::read_datum(message.value())});
    }
  }
  return messages;
}

}  // namespace sidestep::server
