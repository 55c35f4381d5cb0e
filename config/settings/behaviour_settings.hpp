#pragma once

#include <array>
#include <string_view>
#include <utility>
#include <vector>

#include "sim/game/ready_made.hpp"

namespace sidestep::config {

struct Setting;

/// What a kind's settings say of its ready-made behaviours, as sim/game/ready_made.hpp describes
/// them. A behaviour that is off keeps its fields, since a map object may turn it on.
class BehaviourSettings {
 public:
  BehaviourSettings();
  // Compiled once, and not in every unit that holds settings.
  BehaviourSettings(const BehaviourSettings&);
  BehaviourSettings(BehaviourSettings&&) noexcept;
  BehaviourSettings& operator=(const BehaviourSettings&);
  BehaviourSettings& operator=(BehaviourSettings&&) noexcept;
  ~BehaviourSettings();

  /// Adds a setting for each behaviour and for each of its fields. They point into this.
  void add_to(std::vector<Setting>& table);

  /// The names of the behaviours that are on.
  [[nodiscard]] std::vector<std::string_view> names() const;
  /// Whether any of them has that trait.
  [[nodiscard]] bool has(sim::Traits trait) const;

  /// Each list of kinds with the name of its setting, whether its behaviour is on or not.
  [[nodiscard]] std::vector<std::pair<const char*, sim::KindNames*>> kind_lists();

  // A map may draw a platform's path.
  [[nodiscard]] bool is_platform() const;
  [[nodiscard]] sim::Platform& platform() { return *fields_.platform; }
  [[nodiscard]] const sim::Platform& platform() const { return *fields_.platform; }

  /// Those that are on, in pixels and ticks. `speed` is the kind's, in pixels a second.
  [[nodiscard]] sim::ReadyMade ready_made(double speed, int tick_rate) const;

 private:
  /// Calls `visit(part, is_on)` for each member of `sim::ReadyMade` that is a behaviour.
  void for_each_part(auto visit) const;

  sim::ReadyMade fields_;  ///< Has every behaviour.
  /// By behaviour. One that has a channel goes by that instead.
  std::array<bool, sim::kReadyMadeCount> switches_{};
  std::vector<double> timed_;  ///< The fields that are set in seconds, in order.
};

}  // namespace sidestep::config
