#include "server/rooms/input_source.hpp"

namespace sidestep::server {

sim::TickReport LiveInput::play_tick(TakenInputs& taken, Time now) {
  messages_->throttle_presses(taken);
  std::vector<PlayerMessage> heard;
  std::size_t messages_charged = 0;
  const auto messages = [&](const DeliverMessage& deliver) {
    if (taken.any_inbox_busy) heard = messages_->hear_all(deliver, now);
    messages_charged = output_->message_count();
  };
  const auto after_press = [&](std::size_t input, std::uint32_t button) {
    Member& member = *taken.owners[input];
    const std::size_t first = std::exchange(messages_charged, output_->message_count());
    member.presses.charge(button, output_->bytes_for_others(first, member.entity), member.inbox);
  };
  const sim::TickReport report =
      simulation_->tick_with(taken.inputs, std::cref(messages), std::cref(after_press));
  if (recorder_ != nullptr) recorder_->ticked(taken.inputs, heard);
  return report;
}

RecordedInput::RecordedInput(const Recording& recording, Simulation& simulation,
                             MessageHandler& messages, Capturer& capturer, OnChat on_chat)
    : world_{&simulation.world()},
      messages_{&messages},
      capturer_{&capturer},
      on_chat_{std::move(on_chat)} {
  playback_.emplace(*recording.file, recording.checkpoint, simulation,
                    static_cast<PlaybackObserver&>(*this));
}

sim::TickReport RecordedInput::play_tick(TakenInputs& taken, Time now) {
  if (taken.any_inbox_busy) messages_->hear_all([](const PlayerMessage&) { return false; }, now);
  for (const std::uint64_t before = world_->ticks(); playback_ && world_->ticks() == before;) {
    if (playback_->advance()) continue;
    playback_.reset();
    on_chat_({}, "The recording ends here.");
  }
  return std::exchange(report_, {});
}

}  // namespace sidestep::server
