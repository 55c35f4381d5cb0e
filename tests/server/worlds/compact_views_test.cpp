// Compact snapshots and plain ones, of real games, over bad links.
#include <gtest/gtest.h>

#include <set>

#include "script/shared_state.hpp"
#include "tests/server/worlds/built_in.hpp"
#include "tests/server/worlds/troupe.hpp"
#include "tests/sim/game_count.hpp"
#include "tests/support/snapshot_client.hpp"

namespace sidestep::server {
namespace {

using test::SnapshotClient;

/// Two clients that are sent what one player sees, each in its own encoding and on its own link.
struct Twins {
  Twins(sim::EntityId whose, std::uint64_t seed, const test::LinkConditions& link)
      : player{whose}, plain{seed, link}, compact{seed + 1000, link} {
    // One that had to leave something out would be behind the other.
    plain.budget = compact.budget = 1 << 16;
  }

  void show(const sim::World& world, const protocol::Frame& frame, sim::Size view) {
    const sim::Entity& entity = *world.find(player);
    protocol::Camera camera{.viewer = {.entity = wire_id(&entity),
                                       .carrier = wire_id(&outermost(world, entity)),
                                       .team = std::string{script::team_of(world, player)}}};
    aim_at(camera, entity, view);
    if (frame.sight()) camera.viewer.sightline = frame.sight()->looking_from(world, entity);
    std::string own;
    sim::pack_own(world, entity, 0, own);
    for (SnapshotClient* client : {&plain, &compact}) {
      bytes[client] += client->send(frame, camera, {frame.tick(), 1, own}).size();
      client->receive(frame.tick(), [&] {
        const auto [first, is_new] = pictures.try_emplace(client->view.tick(), client->picture());
        if (is_new) return;
        EXPECT_TRUE(first->second == client->picture()) << "at tick " << first->first;
        ++compared;
      });
    }
  }

  sim::EntityId player;
  SnapshotClient plain;
  SnapshotClient compact;
  std::map<std::uint32_t, SnapshotClient::Picture> pictures;  ///< Of whichever had a tick first.
  std::map<const SnapshotClient*, std::size_t> bytes;
  int compared = 0;
};

class CompactAndPlainClients : public testing::TestWithParam<const char*> {};

TEST_P(CompactAndPlainClients, HoldTheSameViewAtEveryTickThatBothHave) {
  const HostedWorld hosted = built_in_world(GetParam());
  for (int seed = 1; seed <= sim::game_count(2) && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Rig rig{{hosted}, patient_settings(), static_cast<std::uint64_t>(seed)};
    Troupe troupe{rig, static_cast<std::uint32_t>(seed)};
    std::list<Twins> all;
    for (int count = 0; count < 6; ++count) {
      troupe.add(client::Transport::kUdp, test::kBadLink);
      test::LinkConditions link = test::kBadLink;
      link.delay *= 1 + 3 * count;
      if (count < 3) all.emplace_back(rig.entity_of(rig.guests.back()).id, seed * 10 + count, link);
    }
    const sim::World& world = rig.room_of(rig.guests.front()).world();
    protocol::LineOfSight sight{world.game()};
    FrameBuilder frames{hosted.settings.line_of_sight ? &sight : nullptr};
    sim::Random random{static_cast<std::uint64_t>(seed)};
    for (std::uint32_t tick = 1; tick <= 400; ++tick) {
      troupe.play();
      sight.update(world, {});
      if (random.below(10) == 0) continue;  // As in a room that is behind.
      frames.capture(world, tick);
      for (Twins& twins : all) {
        if (tick > 5) twins.compact.builder.turn_compact();
        twins.show(world, frames.frame(), hosted.data.view);
      }
    }
    for (Twins& twins : all) {
      EXPECT_GT(twins.compared, 80);
      EXPECT_EQ(twins.plain.malformed + twins.compact.malformed, 0);
      EXPECT_LT(twins.bytes[&twins.compact], twins.bytes[&twins.plain]);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Kinds, CompactAndPlainClients,
                         testing::Values("town", "caves", "towers", "keep", "flags"),
                         [](const auto& row) { return std::string{row.param}; });

TEST(CompactSnapshots, GoOnlyToAClientThatAsksForTheServersOwnFormat) {
  Rig rig;
  const Guest& core = rig.join(client::Transport::kWebSocket);
  Guest& other = rig.dial(rig.reserve(), client::Transport::kWebSocket);
  other.session.keep_plain();
  v1::ClientPacket request;
  request.set_compact_format(protocol::compact::kFormat + 1);
  rig.inject(other, request.SerializeAsString());
  rig.run(3);
  for (Guest& guest : rig.guests) guest.reads = false;
  rig.run(1);
  for (const Guest& guest : rig.guests) {
    v1::ServerPacket packet;
    ASSERT_TRUE(packet.ParseFromString(guest.socket->frames.back()));
    EXPECT_EQ(packet.has_snapshot(), &guest == &other);
    EXPECT_EQ(packet.compact_snapshot().empty(), &guest != &core);
  }
}

}  // namespace
}  // namespace sidestep::server
