#include "sim/sectors/room/line_actions.hpp"

#include <cstdint>

#include "sim/kernel/kernel.hpp"
#include "sim/sectors/room/planes.hpp"
#include "sim/sectors/room/probe.hpp"

namespace sidestep::sim {
namespace {

bool is_player(const Kernel& kernel, EntityId id) {
  return kernel.entities.alive(id) && kernel.entities.at(id.slot).spec.kind == kPlayerKind;
}

bool has_key_for(const Kernel& kernel, EntityId id, const Special& special) {
  if (!id || special.key.empty()) return true;
  const Value& key = kernel.extras_of(id).properties.get(special.key);
  if (key.boolean()) return *key.boolean();
  // Only the sign is read, on which every machine agrees.
  if (key.real()) return static_cast<std::int64_t>(key.real()->bits) > 0;
  return key.integer() && *key.integer() > 0;
}

/// A door that shuts by itself turns round when it is used again, but only a player can shut one.
bool work_door(Kernel& kernel, Sector door, const Special& special, EntityId by) {
  using enum PlaneMove::Stage;
  LiveSectors& live = live_sectors(kernel);
  SectorState state = live.state_of(door);
  if (!state.move) return start_plane(kernel, door, special);
  PlaneMove& move = *state.move;
  if (special.once || move.plane != Plane::kCeiling || !move.returns || move.to < move.home) {
    return false;
  }
  if (move.stage != kBack && by && !is_player(kernel, by)) return false;
  move.stage = move.stage == kBack ? kOut : kBack;
  move.wait_ticks = 0;
  live.set(state);
  return true;
}

bool reach_exit(Kernel& kernel, Line line, EntityId by, bool secret) {
  if (!kernel.entities.alive(by)) return false;
  kernel.tell_both({by, line}, [&](Behaviour& behaviour, const Contact& contact) {
    behaviour.exit_reached(*kernel.world, contact, secret);
  });
  return true;
}

}  // namespace

bool run_special(Kernel& kernel, const Special& special, int tag, LevelId level, EntityId by) {
  // Nearly every sector has tag 0, so a line that has it is a slip, and must not move them all.
  if (tag <= 0 || tag > UINT16_MAX || !has_key_for(kernel, by, special)) return false;
  if (special.effect == Effect::kTeleport) return teleport_to_tag(kernel, by, tag, level);
  if (special.speed == 0) return false;
  bool started = false;
  const sectors::Layout& layout = live_sectors(kernel).layout(level);
  for (const sectors::SectorId id : layout.tagged(static_cast<std::uint16_t>(tag))) {
    started |= start_plane(kernel, {id, level}, special);
  }
  return started;
}

bool run_line(Kernel& kernel, Line line, EntityId by) {
  LiveSectors& live = live_sectors(kernel);
  const std::optional<Special> special = find_special(live.special_of(line));
  if (!special) return false;
  const sectors::MapLine& drawn = live.line(line);
  bool started = false;
  if (special->effect == Effect::kExit || special->effect == Effect::kSecretExit) {
    started = reach_exit(kernel, line, by, special->effect == Effect::kSecretExit);
  } else if (special->trigger == Trigger::kDoor) {
    started = drawn.is_two_sided() && has_key_for(kernel, by, *special) &&
              work_door(kernel, {drawn.back, line.level}, *special, by);
  } else {
    started = run_special(kernel, *special, drawn.tag, line.level, by);
  }
  if (started && special->once) live.spend(line);
  return started;
}

bool set_off(Kernel& kernel, Line line, EntityId by, Trigger how, bool from_front) {
  const LiveSectors& live = live_sectors(kernel);
  const std::optional<Special> special = find_special(live.special_of(line));
  if (!special || !kernel.entities.alive(by)) return false;
  const bool is_door = special->trigger == Trigger::kDoor;
  if ((is_door ? Trigger::kSwitch : special->trigger) != how) return false;
  if (!from_front && (how == Trigger::kSwitch || special->effect == Effect::kTeleport))
    return false;
  const bool player = is_player(kernel, by);
  if (special->who == (player ? Special::For::kOthers : Special::For::kPlayers)) return false;
  if (!player && is_door && (live.line(line).flags & sectors::kSecretLine) != 0) return false;
  return run_line(kernel, line, by);
}

void open_for_npc(Kernel& kernel, Line line, const Entity& mover) {
  if (mover.spec.kind == kPlayerKind) return;
  if (!kernel.game->tuning_of(mover.spec.kind) && !kernel.features.walk_of(mover.id)) return;
  const sectors::Vec centre = map_centre(mover.spec, mover.position);
  set_off(kernel, line, mover.id, Trigger::kSwitch,
          sectors::is_in_front(live_sectors(kernel).line(line), centre));
}

}  // namespace sidestep::sim
