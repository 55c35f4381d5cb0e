#pragma once

#include "server/journal/playback.hpp"
#include "server/journal/recorder.hpp"
#include "server/rooms/capturer.hpp"
#include "server/rooms/message_handler.hpp"

namespace sidestep::server {

/// Where a room's ticks get their inputs. All that one is given by reference must outlive it.
class InputSource {
 public:
  virtual ~InputSource() = default;

  /// Takes the simulation through one tick. `taken` is what the room's own members have sent.
  virtual sim::TickReport play_tick(TakenInputs& taken, Time now) = 0;
};

/// The room's members play.
class LiveInput final : public InputSource {
 public:
  /// The recorder may be null.
  LiveInput(Simulation& simulation, MessageHandler& messages, const ScriptOutput& output,
            Recorder* recorder)
      : simulation_{&simulation}, messages_{&messages}, output_{&output}, recorder_{recorder} {}

  sim::TickReport play_tick(TakenInputs& taken, Time now) override;

 private:
  Simulation* simulation_;
  MessageHandler* messages_;
  const ScriptOutput* output_;
  Recorder* recorder_;
};

/// A journal plays, until it ends. The room's members only watch, and chat.
class RecordedInput final : public InputSource, PlaybackObserver {
 public:
  using OnChat = std::function<void(const SavedSeat&, const std::string& text)>;

  /// Puts the simulation at the recording's start.
  RecordedInput(const Recording& recording, Simulation& simulation, MessageHandler& messages,
                Capturer& capturer, OnChat on_chat);

  sim::TickReport play_tick(TakenInputs& taken, Time now) override;

 private:
  void seated(const SavedSeat& seat) override { capturer_->name(seat.entity, seat.profile.name); }
  void chatted(const SavedSeat& seat, const std::string& text) override { on_chat_(seat, text); }
  void ticked(const sim::TickReport& report) override { report_ = report; }

  const sim::World* world_;
  MessageHandler* messages_;
  Capturer* capturer_;
  OnChat on_chat_;
  sim::TickReport report_;
  std::optional<Playback> playback_;
};

}  // namespace sidestep::server
