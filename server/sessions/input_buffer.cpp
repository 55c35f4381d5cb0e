#include "server/sessions/input_buffer.hpp"

#include <algorithm>
#include <utility>

namespace sidestep::server {

InputBuffer::InputBuffer(int tick_rate, Metrics& metrics)
    : metrics_{&metrics},
      capacity_{static_cast<std::size_t>(std::max(tick_rate / 5, 3))},
      most_repeats_{std::max(tick_rate / 10, 1)} {}

void InputBuffer::add(std::uint32_t sequence, sim::Intent intent) {
  if (sequence <= passed_) return;
  const auto place = std::ranges::lower_bound(waiting_, sequence, {}, &NumberedInput::sequence);
  if (place != waiting_.end() && place->sequence == sequence) return;
  const auto tilt = [](int value) { return std::clamp(value, -sim::kFullTilt, sim::kFullTilt); };
  intent.stick = {tilt(intent.stick.x), tilt(intent.stick.y)};
  intent.aim &= 0xFFFF;
  waiting_.insert(place, {sequence, intent});
  if (waiting_.size() > capacity_) {
    pop();
    metrics_->inputs_dropped.add();
  }
}

sim::Intent InputBuffer::take() {
  for (; stand_ins_ > 0 && waiting_.size() > 1 && next_is_a_repeat(); --stand_ins_) {
    last_ = pop();
    metrics_->inputs_applied.add();
  }
  if (!waiting_.empty()) {
    if (!next_is_a_repeat()) stand_ins_ = 0;
    last_ = pop();
    repeats_left_ = most_repeats_;
    metrics_->inputs_applied.add();
    sim::Intent input = last_.intent;
    input.pressed = std::exchange(pressed_, 0);
    input.buttons |= input.pressed;
    // A shot goes where it was aimed, at what was on screen then, even if its input was dropped.
    if (input.pressed != 0) {
      input.aim = press_.aim;
      input.shown_tick = press_.shown_tick;
    }
    return input;
  }
  // The player's screen moves on while their inputs are missing, so their lag stays what it was.
  sim::Intent& repeat = last_.intent;
  if (repeat.shown_tick != 0) ++repeat.shown_tick;
  if (repeats_left_ == 0) {
    stand_ins_ = 0;
    return {.aim = repeat.aim, .shown_tick = repeat.shown_tick};
  }
  --repeats_left_;
  stand_ins_ = std::min<std::uint32_t>(stand_ins_ + 1, most_repeats_);
  metrics_->inputs_late.add();
  return repeat;
}

bool InputBuffer::next_is_a_repeat() const {
  return sim::stands_in_for(last_.intent, waiting_.front().intent);
}

NumberedInput InputBuffer::pop() {
  const NumberedInput input = waiting_.front();
  waiting_.erase(waiting_.begin());
  // Capped, because a client can claim any gap it likes.
  metrics_->inputs_dropped.add(std::min<std::size_t>(input.sequence - passed_ - 1, capacity_));
  passed_ = input.sequence;
  const std::uint32_t pressed = input.intent.buttons & ~std::exchange(held_, input.intent.buttons);
  pressed_ |= pressed;
  if (pressed != 0) press_ = input.intent;
  return input;
}

}  // namespace sidestep::server
