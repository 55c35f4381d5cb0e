#pragma once

#include <deque>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "client/core/frame_composer.hpp"
#include "client/core/held_input.hpp"
#include "client/core/stats_meter.hpp"

namespace sidestep::client {

/// A session that sends a held input on time by itself, composes frames, and tells what happens as
/// events. It is what sidestep_core.h shows, which gives the contract of each call.
class PacedSession final : public SessionCore {
 public:
  /// A `SidestepEvent` with no pointers yet, and what they will point to.
  struct Event {
    SidestepEvent numbers{};
    std::string message;
    std::vector<SidestepTile> tiles;
  };

  PacedSession(Transport transport, protocol::WorldData world);
  PacedSession(PacedSession&&) = delete;

  void receive(std::span<const std::uint8_t> packet, Time now);
  std::optional<Event> next_event();

  void hold(const Input& input, Time now);
  SidestepSent send(std::string_view message);
  /// Overwrites `out`. False if there is nothing to send.
  bool next_packet(Time now, std::vector<std::uint8_t>& out);

  [[nodiscard]] FrameComposer& frames() { return frames_; }
  [[nodiscard]] const SidestepStats& stats() const { return stats_; }
  [[nodiscard]] double server_tick(Time now) const;

 private:
  bool on_message(std::string_view message) override;
  void on_tiles(const TileChanges& changes) override;
  void on_snapshot(const protocol::Snapshot& snapshot, Time now) override;

  [[nodiscard]] bool knows_all_kinds() const;
  void tell_of_entities(std::span<const ShownEntity> before);
  void tell(const SidestepEvent& event) { events_.push_back({event}); }
  void add_due_inputs(Time now);

  Transport transport_;
  FrameComposer frames_{*this};
  HeldInput held_;
  StatsMeter meter_;
  SidestepStats stats_{};
  std::deque<Event> events_;
};

}  // namespace sidestep::client
