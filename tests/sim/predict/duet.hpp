#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sim/predict/predict.h"
#include "tests/sim/predict/course.hpp"

namespace sidestep::test {

/// A world, and a predictor behind its flat interface, three ticks apart each way.
class Duet {
 public:
  static constexpr double kTickMs = 1000.0 / 30;
  static constexpr int kRoundTrip = 6;

  /// Returns once the predictor has had a snapshot.
  explicit Duet(const sim::Game& game);

  void run(int ticks, sim::Stick stick = {}, std::uint32_t buttons = 0, std::uint32_t aim = 0);

  /// `later_ms` counts from the last input.
  [[nodiscard]] std::optional<SidestepPose> pose(std::uint32_t id, double later_ms = 0);
  [[nodiscard]] SidestepPose own_pose(double later_ms = 0) {
    return pose(own_id(), later_ms).value();
  }
  /// The floor of a sector, as it is to be drawn.
  [[nodiscard]] double shown_floor(std::uint32_t sector, double later_ms = 0);
  [[nodiscard]] std::uint32_t corrections() const;

  [[nodiscard]] const sim::Entity& own() const { return *world.find(player); }
  [[nodiscard]] std::uint32_t own_id() const { return id_of(own()); }
  /// The oldest of its kind.
  [[nodiscard]] const sim::Entity& first(sim::EntityKindId kind) const;
  [[nodiscard]] static std::uint32_t id_of(const sim::Entity& entity) {
    return static_cast<std::uint32_t>(entity.born + 1);
  }

  sim::World world;
  sim::EntityId player;
  /// Which entities are in the player's view.
  std::function<bool(const sim::Entity&)> shown = [](const sim::Entity&) { return true; };

  /// Each call of the predictor so far, one to a line: its name and arguments, with bytes in hex.
  std::string calls;
  /// The hash of the predicted world after each input, one to a line.
  std::string hashes;

 private:
  template <class Function, class... Arguments>
  void call(const char* name, Function function, const Arguments&... arguments);
  void serve();
  std::vector<std::string> untold_planes();

  std::unique_ptr<SidestepPredictor, void (*)(SidestepPredictor*)> predictor_;
  std::uint32_t tick_ = 0;
  std::deque<sim::Intent> upward_;
  std::map<std::uint32_t, sim::SectorState> told_planes_;  ///< Carried forward, as the client does.
  std::size_t told_lines_ = 0;
  std::deque<std::function<void()>> downward_;
};

}  // namespace sidestep::test
