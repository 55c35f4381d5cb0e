#pragma once

#include "client/bots/walker.hpp"

namespace sidestep::client {

/// A scripted bot's stick, aim and buttons. Each order stands until another replaces it. One that
/// names an entity follows it, and while it is out of view keeps to where it was last seen.
class Controls {
 public:
  explicit Controls(std::uint64_t seed) : random_{seed} {}

  /// Ends any walk.
  void steer(sim::Stick stick);
  /// `range` is in pixels. To repeat the order at every tick costs no more than to give it once.
  void walk_to(const Location& goal, double range);
  [[nodiscard]] bool walking() const { return walk_.has_value(); }
  [[nodiscard]] bool blocked() const { return walk_ && walk_->walker.blocked(); }
  /// Whether a walk to a fixed place has ended there since the last call.
  bool take_arrival() { return std::exchange(arrived_, false); }

  /// As `Input::aim`.
  void aim(std::uint16_t angle) { aim_ = angle; }
  void aim(const Location& target) { aim_ = target; }

  void hold(std::uint32_t buttons) { held_ |= buttons; }
  void release(std::uint32_t buttons) { held_ &= ~buttons; }
  /// They go down in the next input; or, if they are down already, up in that and then down.
  void press(std::uint32_t buttons) { pressed_ |= buttons; }

  /// Call it once a tick. The session must predict, and have its player in view.
  Input next(const SessionCore& session);

 private:
  struct Walk {
    Location goal;
    double range = 0;
    Walker walker;
  };

  sim::Stick next_step(const SessionCore& session);
  std::uint16_t next_aim(const SessionCore& session);
  std::uint32_t next_buttons();

  sim::Random random_;
  sim::Stick stick_;
  std::optional<Walk> walk_;
  bool arrived_ = false;
  std::variant<std::uint16_t, Location> aim_;
  std::uint32_t held_ = 0;
  std::uint32_t pressed_ = 0;
  std::uint32_t down_ = 0;  ///< In the last input.
};

}  // namespace sidestep::client
