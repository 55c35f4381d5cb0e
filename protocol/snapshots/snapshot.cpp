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

template <class Item>
std::vector<Item> emptied(std::vector<Item>& items) {
  items.clear();
  return std::move(items);
}

}  // namespace

bool read_snapshot(std::string_view bytes, Snapshot& out) {
  using Fields = schema::Snapshot;
  out = {.removed = emptied(out.removed),
         .entities = emptied(out.entities),
         .places = emptied(out.places),
         .stances = emptied(out.stances),
         .states = emptied(out.states),
         .sectors = emptied(out.sectors)};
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
    in.read(Fields::more_sectors, out.more_sectors);
    in.read(Fields::following, out.following);
    const auto change = in.get(Fields::sectors);
    if (change && !read_sector_change(*change, out.sectors.emplace_back())) return false;
  }
  return in.ok();
}

}  // namespace sidestep::protocol
