#include "protocol/worlds/sector_map_codec.hpp"

#include <utility>

#include "protocol/proto/schema.hpp"
#include "protocol/wire/reader.hpp"
#include "protocol/wire/writer.hpp"
#include "sim/sectors/room/specials.hpp"

namespace sidestep::protocol {
namespace {

schema::Line::Effect effect_of(const sim::Special& special) {
  using enum sim::Effect;
  switch (special.effect) {
    case kOpenAndClose:
    case kOpen:
    case kClose:
    case kCloseAndOpen:
      return schema::Line::EFFECT_DOOR;
    case kLift:
      return schema::Line::EFFECT_LIFT;
    case kDownToLowest:
    case kDownToHighest:
    case kDownToAboveHighest:
    case kUpToNext:
    case kUpToCeiling:
      return schema::Line::EFFECT_FLOOR;
    case kTeleport:
      return schema::Line::EFFECT_TELEPORT;
    case kExit:
    case kSecretExit:
      break;
  }
  return schema::Line::EFFECT_EXIT;
}

schema::Line::Trigger trigger_of(const sim::Special& special) {
  if (special.trigger == sim::Trigger::kWalk) return schema::Line::TRIGGER_WALK;
  return special.trigger == sim::Trigger::kShot ? schema::Line::TRIGGER_SHOOT
                                                : schema::Line::TRIGGER_USE;
}

void write_line(const sim::sectors::MapLine& line, wire::Writer& writer) {
  using Fields = schema::Line;
  writer.write(Fields::x1, line.from.x);
  writer.write(Fields::y1, -line.from.y);
  writer.write(Fields::x2, line.to.x);
  writer.write(Fields::y2, -line.to.y);
  writer.write(Fields::front, line.front);
  if (line.is_two_sided()) writer.write(Fields::back, line.back);
  writer.write(Fields::flags, line.flags);
  writer.write(Fields::special, line.special);
  writer.write(Fields::tag, line.tag);
  if (const std::optional<sim::Special> special = sim::find_special(line.special)) {
    writer.write(Fields::effect, effect_of(*special));
    writer.write(Fields::trigger, trigger_of(*special));
  }
}

void write_sector(const sim::sectors::MapSector& sector, wire::Writer& writer) {
  using Fields = schema::Sector;
  writer.write(Fields::floor, sector.floor);
  writer.write(Fields::ceiling, sector.ceiling);
  writer.write(Fields::light, sector.light);
  writer.write(Fields::special, sector.special);
  writer.write(Fields::tag, sector.tag);
  // A WAD's names may hold any bytes, but a Protobuf string must be UTF-8.
  std::string texture = sector.floor_texture;
  for (char& letter : texture) letter = letter >= ' ' && letter <= '~' ? letter : '?';
  writer.write(Fields::floor_texture, texture);
}

/// As `Reader::read`, times `sign`. A number that does not fit counts as damage.
template <class Field, class Narrow>
void read_narrow(wire::Reader& in, Field field, Narrow& out, std::int64_t sign = 1) {
  const auto number = in.get(field);
  if (!number) return;
  out = static_cast<Narrow>(*number * sign);
  if (!std::in_range<Narrow>(*number * sign)) in.fail();
}

bool read_line(std::string_view bytes, sim::sectors::MapLine& line) {
  using Fields = schema::Line;
  wire::Reader in{bytes};
  while (in.next()) {
    read_narrow(in, Fields::x1, line.from.x);
    read_narrow(in, Fields::y1, line.from.y, -1);
    read_narrow(in, Fields::x2, line.to.x);
    read_narrow(in, Fields::y2, line.to.y, -1);
    in.read(Fields::front, line.front);
    in.read(Fields::back, line.back);
    read_narrow(in, Fields::flags, line.flags);
    read_narrow(in, Fields::special, line.special);
    read_narrow(in, Fields::tag, line.tag);
  }
  return in.ok();
}

bool read_sector(std::string_view bytes, sim::sectors::MapSector& sector) {
  using Fields = schema::Sector;
  sector.light = 0;
  wire::Reader in{bytes};
  while (in.next()) {
    read_narrow(in, Fields::floor, sector.floor);
    read_narrow(in, Fields::ceiling, sector.ceiling);
    read_narrow(in, Fields::light, sector.light);
    read_narrow(in, Fields::special, sector.special);
    read_narrow(in, Fields::tag, sector.tag);
    in.read(Fields::floor_texture, sector.floor_texture);
  }
  return in.ok();
}

}  // namespace

void write_sector_map(const sim::SectorMap& map, std::string& out) {
  wire::Writer writer{out};
  for (const sim::sectors::MapLine& line : map.lines) {
    writer.nest(schema::SectorMap::lines, [&] { write_line(line, writer); });
  }
  for (const sim::sectors::MapSector& sector : map.sectors) {
    writer.nest(schema::SectorMap::sectors, [&] { write_sector(sector, writer); });
  }
}

std::optional<sim::SectorMap> read_sector_map(std::string_view bytes) {
  sim::SectorMap map;
  wire::Reader in{bytes};
  while (in.next()) {
    const auto line = in.get(schema::SectorMap::lines);
    if (line && !read_line(*line, map.lines.emplace_back())) return std::nullopt;
    const auto sector = in.get(schema::SectorMap::sectors);
    if (sector && !read_sector(*sector, map.sectors.emplace_back())) return std::nullopt;
  }
  if (!in.ok() || sim::sectors::find_fault(map)) return std::nullopt;
  return map;
}

}  // namespace sidestep::protocol
