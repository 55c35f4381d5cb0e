#pragma once

#include <cstdint>
#include <map>

#include "script/api/scripted_behaviour.hpp"

namespace sidestep::script::lua {

/// What a script has for a sector world's lines and sectors.
struct MapHandlers {
  struct Numbered {
    std::map<std::uint16_t, KindHandlers> by_special;
    std::map<std::uint16_t, KindHandlers> by_tag;
  };

  Numbered lines;
  Numbered sectors;
  Handler on_level_exit;
};

/// Gives a behaviour to each line and sector that has a handler. Where its tag and its special have
/// the same one, the tag's counts.
void attach_map_handlers(Context& context, const MapHandlers& handlers,
                         sim::Behaviours& behaviours);

}  // namespace sidestep::script::lua
