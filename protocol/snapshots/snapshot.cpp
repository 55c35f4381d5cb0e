#include "protocol/snapshots/snapshot.hpp"

#include "protocol/proto/schema.hpp"
#include "protocol/wire/reader.hpp"

namespace sidestep::protocol {
namespace {

bool read_travel(std::string_view bytes, SectorChange::Travel& out) {
  using Fields = schema::SectorChange::Travel;
  wire::Reader in{bytes};
  while (in.next()) {
    in.read(Fields::ceiling, out.ceiling);
    in.read(Fields::to, out.to);
    in.read(Fields::speed, out.speed);
  }
  return in.ok();
}

bool read_sector_change(std::string_view bytes, SectorChange& out) {
  using Fields = schema::SectorChange;
  wire::Submessage travel;
  wire::Reader in{bytes};
  while (in.next()) {
    in.read(Fields::level, out.level);
    in.read(Fields::sector, out.sector);
    in.read(Fields::floor, out.floor);
    in.read(Fields::ceiling, out.ceiling);
    in.read(Fields::travel, travel);
    in.read(Fields::state, out.state);
  }
  if (travel) out.travel = SectorChange::Travel{};
  return in.ok() && (!travel || read_travel(travel.bytes(), *out.travel));
}

void read_sector_field(wire::Reader& in, Snapshot& out) {
  in.read(schema::Snapshot::more_sectors, out.more_sectors);
  const auto change = in.get(schema::Snapshot::sectors);
  if (change && !read_sector_change(*change, out.sectors.emplace_back())) in.fail();
}

template <class Item>
std::vector<Item> emptied(std::vector<Item>& items) {
  items.clear();
  return std::move(items);
}

}  // namespace

void Snapshot::clear() {
  *this = {.removed = emptied(removed),
           .entities = emptied(entities),
           .places = emptied(places),
           .stances = emptied(stances),
           .states = emptied(states),
           .records = emptied(records),
           .updates = emptied(updates),
           .sectors = emptied(sectors)};
}

bool read_sectors(std::string_view bytes, Snapshot& out) {
  wire::Reader in{bytes};
  while (in.next()) read_sector_field(in, out);
  return in.ok();
}

bool read_snapshot(std::string_view bytes, Snapshot& out) {
  using Fields = schema::Snapshot;
  out.clear();
  wire::Reader in{bytes};
  while (in.next()) {
    in.read(Fields::tick, out.tick);
    in.read(Fields::last_input, out.last_input);
    in.read(Fields::input_depth, out.input_depth);
    in.read(Fields::x, out.origin.x);
    in.read(Fields::y, out.origin.y);
    in.read(Fields::level, out.level);
    in.read(Fields::elevation, out.elevation);
    in.read(Fields::own, out.own);
    in.read(Fields::removed, out.removed);
    in.read(Fields::entities, out.entities);
    in.read(Fields::moved, out.moved);
    in.read(Fields::places, out.places);
    in.read(Fields::stances, out.stances);
    in.read(Fields::states, out.states);
    in.read(Fields::following, out.following);
    read_sector_field(in, out);
  }
  return in.ok();
}

}  // namespace sidestep::protocol
