#include "sim/world/phases.hpp"

#include <array>

#include "sim/world/parts.hpp"

namespace sidestep::sim {
namespace {

using enum Phase::Stage;
using Players = std::span<const PlayerIntent>;

constexpr bool kPredicted = true;
constexpr bool kServerOnly = false;

template <auto Run>
void of_characters(WorldParts& parts, Players) {
  Run(parts.characters);
}

template <auto Run>
void of_geometry(WorldParts& parts, Players) {
  (*parts.kernel.geometry.*Run)();
}

template <auto Run>
void of_ready_made(WorldParts& parts, Players) {
  (parts.ready_made.*Run)();
}

constexpr std::array kPhases{
    Phase{"trails", kMoves, kServerOnly, of_characters<lengthen_trails>},
    Phase{"intents", kMoves, kPredicted,
          [](WorldParts& parts, Players players) { take_intents(parts.characters, players); }},
    Phase{"decisions", kMoves, kPredicted, of_characters<decide_all>},
    Phase{"states", kMoves, kPredicted, of_characters<apply_decisions>},
    Phase{"solids", kMoves, kPredicted, of_geometry<&Geometry::move_solids>},
    Phase{"strides", kMoves, kPredicted, of_characters<take_strides>},

    Phase{"deaths", kCombat, kServerOnly, of_characters<see_to_the_dead>},
    Phase{"strikes", kCombat, kPredicted, of_characters<resolve_strikes>},
    Phase{"projectiles", kCombat, kPredicted, of_characters<fly_projectiles>},
    Phase{"state hooks", kCombat, kPredicted, of_characters<tell_of_state_changes>},

    Phase{"npcs", kWorld, kServerOnly, of_ready_made<&ReadyMadeBehaviours::think>},
    Phase{"walks", kWorld, kPredicted, [](WorldParts& parts, Players) { parts.walks.run(); }},
    Phase{"conveyors", kWorld, kPredicted, of_geometry<&Geometry::run_conveyors>},
    Phase{"teleporters", kWorld, kPredicted, of_geometry<&Geometry::retry_teleporters>},
    Phase{"plates and doors", kWorld, kPredicted,
          of_ready_made<&ReadyMadeBehaviours::sense_and_respond>},
    Phase{"clock", kWorld, kPredicted, [](WorldParts& parts, Players) { ++parts.kernel.ticks; }},
};

}  // namespace

std::span<const Phase> phases() { return kPhases; }

void run_stage(World& world, Phase::Stage stage, bool only_predicted, Players players) {
  for (const Phase& phase : kPhases) {
    if (phase.stage == stage && (phase.predicted || !only_predicted)) {
      phase.run(world.parts(), players);
    }
  }
}

void World::tick() {
  if (!parts_->kernel.is_in_notice()) run_stage(*this, kWorld, false);
}

TickReport play_tick(World& world, Players players) {
  if (world.parts().kernel.is_in_notice()) return {};
  for (const Phase& phase : kPhases) phase.run(world.parts(), players);
  return take_report(world.parts().characters);
}

}  // namespace sidestep::sim
