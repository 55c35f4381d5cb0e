#include "server/journal/verification.hpp"
#include "tests/server/simulation/demand.hpp"
#include "tests/server/simulation/ordeal.hpp"

namespace sidestep::server {
namespace {

sim::Point box_corner(const sim::Entity& entity) { return {entity.box().left, entity.box().top}; }

}  // namespace

void Ordeal::remember_rooms() {
  // A recording that has stopped starts again with the disk, and then promises a second.
  const bool recording =
      database_ || healthy_ticks_ > 45 || counts["full disks"] + counts["stuck disks"] == 0;
  std::map<std::uint64_t, std::uint64_t> promised;
  for (const auto& [id, entry] : rig_->lobby.rooms()) {
    const Room* room = rig_->find(id);
    if (room == nullptr) continue;
    const sim::World& world = room->world();
    Moment& moment = history_[{room->seed(), room->tick()}] = {world.hash()};
    for (const sim::Entity& entity : world.entities()) {
      moment.corners[wire_id(&entity)] = box_corner(entity);
    }
    trace = sim::scramble(trace ^ *moment.hash) + disk_.total_bytes();
    // One that is empty may close at any time. One that has just opened has not ticked since the
    // checkpoint that it began with, but may have had joins and a reload.
    if (entry.seats.empty() || room->tick() == 0 || rig_->metrics.ticks.value() == 0)
      moment.hash.reset();
    if (promised_.contains(room->seed())) promised[room->seed()] = promised_[room->seed()];
    if (recording && room->tick() > 30) {
      promised[room->seed()] = std::max<std::uint64_t>(promised[room->seed()], room->tick() - 30);
    }
  }
  promised_ = std::move(promised);
}

void Ordeal::unsettle(RoomId id) {
  const Room* room = rig_->find(id);
  if (room == nullptr) return;
  history_[{room->seed(), room->tick()}].hash.reset();
}

void Ordeal::check_server() {
  demand(rig_->metrics.rooms_failed.value() == 0, "a room failed");
  for (const Counter& failures : rig_->metrics.script_failures.counters) {
    demand(failures.value() == 0, "a script failed, or saw something inconsistent");
  }
}

void Ordeal::check_recovery() {
  demand(rig_->writer->metrics().journals_set_aside.value() == 0, "a journal was set aside");
  std::map<std::uint64_t, std::uint64_t> ticks;
  for (const auto& [facts, saved] : rig_->recovered) {
    ticks[facts.seed] = saved.state.ticks;
    Moment& moment = history_[{facts.seed, saved.state.ticks}];
    if (const std::optional<std::uint64_t> hash = std::exchange(moment.hash, std::nullopt)) {
      ++counts["recoveries compared"];
      demand(*hash == sim::hash_of(saved.state), "room {} came back other than it was at tick {}",
             facts.name, saved.state.ticks);
    }
    // What it did after that is undone. A drain's last tick is not seen, so would not replace it.
    history_.erase(history_.upper_bound({facts.seed, saved.state.ticks}),
                   history_.upper_bound({facts.seed, UINT32_MAX}));
  }
  for (const auto& [seed, tick] : promised_) {
    demand(ticks.contains(seed), "a room did not come back");
    demand(ticks[seed] >= tick, "a room came back at tick {}, before {}", ticks[seed], tick);
  }
}

void Ordeal::check_snapshot(Person& person) {
  if (person.guest == nullptr) return;
  const Guest& guest = *person.guest;
  demand(guest.malformed == 0, "a packet did not decode");
  const protocol::EntityState* self = guest.session.self();
  const Room* room = rig_->find(guest.room);
  if (self == nullptr || room == nullptr) return;
  demand(person.entity == 0 || person.entity == self->id, "entity {} resumed as {}", person.entity,
         self->id);
  person.entity = self->id;

  // All of the maze fits in one snapshot. Of other worlds, some may have to wait its turn.
  const protocol::View& view = guest.session.view();
  const auto& corners = history_.at({room->seed(), view.tick()}).corners;
  for (const protocol::EntityState& seen : view.slots()) {
    if (seen.id == 0 || (built_in_ != nullptr && &seen != self)) continue;
    demand(corners.contains(seen.id) && corners.at(seen.id) == seen.place.corner,
           "the snapshot of tick {} shows entity {} where it was not", view.tick(), seen.id);
  }
}

void Ordeal::check_convergence(const Person& person) {
  demand(person.guest != nullptr && person.guest->session.self() != nullptr &&
             rig_->find(person.guest->room) != nullptr,
         "a player never got back in");
  const client::Session& session = person.guest->session;
  const Room& room = rig_->room_of(*person.guest);
  const sim::World& world = room.world();
  demand(session.view().tick() == room.tick(), "a view is behind");
  demand(person.guest->referee->violations() == 0, "a player was shown inside a wall");

  protocol::Camera camera;
  aim_at(camera, rig_->entity_of(*person.guest), session.world().view);
  for (const sim::Entity& entity : world.entities()) {
    const protocol::EntityState* seen = session.view().find(wire_id(&entity));
    if (seen == nullptr) {
      demand(entity.container || entity.position.level != camera.level ||
                 !sim::overlaps(entity.box(), camera.area),
             "entity {} is not in a view that covers it", wire_id(&entity));
    } else {
      demand(seen->place.corner == box_corner(entity) &&
                 seen->traits.properties == world.properties(entity.id),
             "a view has not caught up with entity {}", seen->id);
    }
  }
  const sim::TileMap& map = session.map();
  for (int index = 0; index < std::ssize(map.cells); ++index) {
    const sim::Cell cell{map.first.column + index % map.columns,
                         map.first.row + index / map.columns};
    // Kinds that differ only in private properties are the same to a client.
    demand(map.kinds[map.cells[index]] == map.kinds[world.tile_at(cell, camera.level)],
           "a client's map is out of date");
  }
  demand(person.said == 0 ||
             session.self()->traits.properties.get("heard") == person.line * 1000 + person.said,
         "a message never arrived");
}

void Ordeal::check_journals() {
  for (const std::string& name : disk_.journals()) {
    const Verification found = verify_journal(JournalFile{disk_.files[name].bytes});
    demand(found.verified(), "{} does not verify: {}", name,
           found.divergence ? found.divergence->field : "a hash differs");
    counts["hashes verified"] += static_cast<int>(found.hashes);
  }
}

}  // namespace sidestep::server
