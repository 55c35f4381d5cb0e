#pragma once

#include <string_view>

namespace sidestep::sim {

inline constexpr std::string_view kPressedProperty = "pressed";

struct Engine;

/// Brings every `Plate`, and then every `Door`, up to date with what now stands where.
void run_plates_and_doors(Engine& engine);

}  // namespace sidestep::sim
