#include "server/sessions/input_buffer.hpp"

#include <algorithm>
#include <utility>

#include "sim/players/intent.hpp"

namespace sidestep::server {

InputBuffer::InputBuffer(int tick_rate, Metrics& metrics)
    : metrics_{&metrics},
      capacity_{static_cast<std::size_t>(std::max(tick_rate / 5, 3))},
      most_repeats_{std::max(tick_rate / 10, 1)} {}

void InputBuffer::add(const v1::Input& input) {
  if (input.sequence() <= passed_) return;
  const auto place = std::ranges::lower_bound(waiting_, input.sequence(), {}, &Input::sequence);
  if (place != waiting_.end() && place->sequence == input.sequence()) return;
  const auto tilt = [](int value) { return std::clamp(value, -sim::kFullTilt, sim::kFullTilt); };
  waiting_.insert(place, {.sequence = input.sequence(),
                          .stick = {tilt(input.stick_x()), tilt(input.stick_y())},
                          .buttons = input.buttons(),
                          .aim = input.aim() & 0xFFFF,
                          .shown_tick = input.shown_tick()});
  if (waiting_.size() > capacity_) {
    pop();
    metrics_->inputs_dropped.add();
  }
}

Input InputBuffer::take() {
  for (; stand_ins_ > 0 && waiting_.size() > 1 && next_is_a_repeat(); --stand_ins_) {
    last_ = pop();
    metrics_->inputs_applied.add();
  }
  if (!waiting_.empty()) {
    if (!next_is_a_repeat()) stand_ins_ = 0;
    last_ = pop();
    repeats_left_ = most_repeats_;
    metrics_->inputs_applied.add();
    Input input = last_;
    input.pressed = std::exchange(pressed_, 0);
    input.buttons |= input.pressed;
    return input;
  }
  // The player's screen moves on while their inputs are missing, so their lag stays what it was.
  if (last_.shown_tick != 0) ++last_.shown_tick;
  if (repeats_left_ == 0) {
    stand_ins_ = 0;
    return {.sequence = last_.sequence, .aim = last_.aim, .shown_tick = last_.shown_tick};
  }
  --repeats_left_;
  stand_ins_ = std::min<std::uint32_t>(stand_ins_ + 1, most_repeats_);
  metrics_->inputs_late.add();
  return last_;
}

bool InputBuffer::next_is_a_repeat() const {
  const Input& next = waiting_.front();
  return sim::stands_in_for({last_.stick, last_.buttons}, {next.stick, next.buttons});
}

Input InputBuffer::pop() {
  const Input input = waiting_.front();
  waiting_.erase(waiting_.begin());
  // Capped, because a client can claim any gap it likes.
  metrics_->inputs_dropped.add(std::min<std::size_t>(input.sequence - passed_ - 1, capacity_));
  passed_ = input.sequence;
  pressed_ |= input.buttons & ~std::exchange(held_, input.buttons);
  return input;
}

}  // namespace sidestep::server
