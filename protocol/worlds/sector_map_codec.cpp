#include "protocol/worlds/sector_map_codec.hpp"

#include <utility>

#include "sim/sectors/room/specials.hpp"

namespace sidestep::protocol {
namespace {

v1::Line::Effect effect_of(const sim::Special& special) {
  using enum sim::Effect;
  switch (special.effect) {
    case kOpenAndClose:
    case kOpen:
    case kClose:
    case kCloseAndOpen:
      return v1::Line::EFFECT_DOOR;
    case kLift:
      return v1::Line::EFFECT_LIFT;
    case kDownToLowest:
    case kDownToHighest:
    case kDownToAboveHighest:
    case kUpToNext:
    case kUpToCeiling:
      return v1::Line::EFFECT_FLOOR;
    case kTeleport:
      return v1::Line::EFFECT_TELEPORT;
    case kExit:
    case kSecretExit:
      break;
  }
  return v1::Line::EFFECT_EXIT;
}

v1::Line::Trigger trigger_of(const sim::Special& special) {
  if (special.trigger == sim::Trigger::kWalk) return v1::Line::TRIGGER_WALK;
  return special.trigger == sim::Trigger::kShot ? v1::Line::TRIGGER_SHOOT : v1::Line::TRIGGER_USE;
}

void write_line(const sim::sectors::MapLine& line, v1::Line& out) {
  out.set_x1(line.from.x);
  out.set_y1(-line.from.y);
  out.set_x2(line.to.x);
  out.set_y2(-line.to.y);
  out.set_front(line.front);
  if (line.is_two_sided()) out.set_back(line.back);
  out.set_flags(line.flags);
  out.set_tag(line.tag);
  out.set_special(line.special);
  if (const std::optional<sim::Special> special = sim::find_special(line.special)) {
    out.set_effect(effect_of(*special));
    out.set_trigger(trigger_of(*special));
  }
}

void write_sector(const sim::sectors::MapSector& sector, v1::Sector& out) {
  out.set_floor(sector.floor);
  out.set_ceiling(sector.ceiling);
  out.set_light(sector.light);
  out.set_special(sector.special);
  out.set_tag(sector.tag);
  // A WAD's names may hold any bytes, but a Protobuf string must be UTF-8.
  for (const char letter : sector.floor_texture) {
    out.mutable_floor_texture()->push_back(letter >= ' ' && letter <= '~' ? letter : '?');
  }
}

/// False if it does not fit.
template <class Narrow>
bool narrow_into(std::int64_t number, Narrow& out) {
  out = static_cast<Narrow>(number);
  return std::in_range<Narrow>(number);
}

bool read_line(const v1::Line& data, sim::sectors::MapLine& line) {
  line.front = data.front();
  if (data.has_back()) line.back = data.back();
  return narrow_into(data.x1(), line.from.x) &&
         narrow_into(-std::int64_t{data.y1()}, line.from.y) && narrow_into(data.x2(), line.to.x) &&
         narrow_into(-std::int64_t{data.y2()}, line.to.y) &&
         narrow_into(data.flags(), line.flags) && narrow_into(data.special(), line.special) &&
         narrow_into(data.tag(), line.tag);
}

bool read_sector(const v1::Sector& data, sim::sectors::MapSector& sector) {
  sector.floor_texture = data.floor_texture();
  return narrow_into(data.floor(), sector.floor) && narrow_into(data.ceiling(), sector.ceiling) &&
         narrow_into(data.light(), sector.light) && narrow_into(data.special(), sector.special) &&
         narrow_into(data.tag(), sector.tag);
}

}  // namespace

void write_sector_map(const sim::SectorMap& map, v1::SectorMap& out) {
  for (const sim::sectors::MapLine& line : map.lines) write_line(line, *out.add_lines());
  for (const sim::sectors::MapSector& sector : map.sectors)
    write_sector(sector, *out.add_sectors());
}

std::optional<sim::SectorMap> read_sector_map(const v1::SectorMap& data) {
  sim::SectorMap map;
  for (const v1::Line& line : data.lines()) {
    if (!read_line(line, map.lines.emplace_back())) return std::nullopt;
  }
  for (const v1::Sector& sector : data.sectors()) {
    if (!read_sector(sector, map.sectors.emplace_back())) return std::nullopt;
  }
  if (sim::sectors::find_fault(map)) return std::nullopt;
  return map;
}

}  // namespace sidestep::protocol
