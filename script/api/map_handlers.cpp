#include "script/api/map_handlers.hpp"

namespace sidestep::script::lua {
namespace {

/// Records of one special and tag share a behaviour. Any with a special may be a way out.
template <class Record>
sim::Behaviours::List behaviours_for(Context& context, const std::vector<Record>& records,
                                     const MapHandlers::Numbered& numbered,
                                     const Handler& on_level_exit) {
  std::map<std::pair<int, int>, std::shared_ptr<sim::Behaviour>> made;
  sim::Behaviours::List list;
  for (std::size_t index = 0; index < records.size(); ++index) {
    const Record& record = records[index];
    const auto by_special = numbered.by_special.find(record.special);
    const auto by_tag = numbered.by_tag.find(record.tag);
    const bool special_counts = by_special != numbered.by_special.end();
    const bool tag_counts = by_tag != numbered.by_tag.end();
    if (!special_counts && !tag_counts && (!on_level_exit || record.special == 0)) continue;

    auto& behaviour = made[{special_counts ? record.special : -1, tag_counts ? record.tag : -1}];
    if (!behaviour) {
      KindHandlers hooks;
      hooks[KindHook::kLevelExit] = on_level_exit;
      if (special_counts) hooks.overlay(by_special->second);
      if (tag_counts) hooks.overlay(by_tag->second);
      behaviour = std::make_shared<ScriptedBehaviour>(context, hooks);
    }
    list.resize(index + 1);
    list[index] = behaviour;
  }
  return list;
}

}  // namespace

void attach_map_handlers(Context& context, const MapHandlers& handlers,
                         sim::Behaviours& behaviours) {
  const sim::Game& game = context.world.game();
  if (!has_sectors(game)) return;
  for (const sim::Level& level : game.levels) {
    const sim::SectorMap& map = *level.sectors;
    behaviours.lines.push_back(
        behaviours_for(context, map.lines, handlers.lines, handlers.on_level_exit));
    behaviours.sectors.push_back(behaviours_for(context, map.sectors, handlers.sectors, {}));
  }
}

}  // namespace sidestep::script::lua
