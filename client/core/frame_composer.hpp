#pragma once

#include "client/core/own_spawns.hpp"
#include "client/core/plane_history.hpp"
#include "client/core/riders.hpp"
#include "client/core/server_clock.hpp"

namespace sidestep::client {

/// What to draw at one moment. `SidestepFrame` explains each field.
struct DrawnFrame {
  double tick = 0;
  sim::LevelId level = 0;
  Spot camera;
  std::optional<Spot> predicted;
  std::vector<ShownEntity> entities;
  HeightsBySector planes;
};

/// Makes frames of a session: the interpolated past, with what the predictor knows of the present
/// laid over it.
class FrameComposer {
 public:
  /// `session` must outlive this.
  explicit FrameComposer(const SessionCore& session) : session_{&session} {}

  /// Call it with every snapshot that the session applies. The world must have its entities' kinds.
  void add(const protocol::Snapshot& snapshot, Time now);

  /// See `ServerClock::restart`.
  void restart_clock() { clock_.restart(); }

  DrawnFrame compose(Time now);
  /// The tick at which the player sees others, for an input to claim.
  std::uint32_t tick_on_screen(Time now);

  [[nodiscard]] const ServerClock& clock() const { return clock_; }
  [[nodiscard]] const History& history() const { return history_; }
  /// Whether it is drawn where the predictor has it, if the predictor has moved it.
  [[nodiscard]] bool may_be_posed(const ShownEntity& entity) const;

 private:
  SpotsById lay_poses_over(std::span<const ShownEntity> past, Time now, DrawnFrame& frame) const;
  [[nodiscard]] HeightsBySector present_planes(HeightsBySector past, Time now) const;
  void keep_on_floor(ShownEntity& entity, const HeightsBySector& past,
                     const HeightsBySector& present) const;

  const SessionCore* session_;
  ServerClock clock_{Milliseconds{1000} / session_->world().tick_rate};
  History history_{session_->world().tick_rate};
  PlaneHistory planes_;
  Riders riders_{*session_};
  OwnSpawns spawns_{*session_, history_};
  double drawn_tick_ = 0;
  Time drawn_at_ = Time::min();
};

}  // namespace sidestep::client
