// Tables of state, from the world to real client sessions.
#include <gtest/gtest.h>

#include "script/shared_state.hpp"
#include "server/sessions/change_cache.hpp"
#include "tests/server/rig.hpp"
#include "tests/support/sample_tables.hpp"

namespace sidestep::server {
namespace {

using test::as_sent;
using test::inventory_of;
using test::table_with;

class StateSync : public testing::TestWithParam<client::Transport> {
 protected:
  StateSync() { start(config::Limits{}.queued_bytes); }

  void start(int queued_bytes) {
    config::Settings settings = patient_settings();
    settings.limits.queued_bytes = queued_bytes;
    const HostedWorld field =
        host_world(field_settings(), open_field(64, 64, sim::Point{1024, 1024}));
    const char* echo = "return {on_message = function(_, player, name) player:send(name) end}";
    rig.emplace(std::vector{with_script(field, echo)}, settings);
  }

  Guest& join(const JoinRequest& request = {}, const test::LinkConditions& conditions = {}) {
    Guest& guest = rig->join(GetParam(), request, conditions);
    EXPECT_TRUE(request.profile.spectator || guest.session.self() != nullptr);
    return guest;
  }

  sim::World& world() { return rig->world_of(rig->guests.front()); }
  sim::EntityId id_of(const Guest& guest) { return rig->entity_of(guest).id; }

  std::int64_t bytes_in_ten_ticks() {
    const auto total = [&] {
      return rig->metrics.bytes_sent[Transport::kUdp].value() +
             rig->metrics.bytes_sent[Transport::kWebSocket].value();
    };
    const auto before = total();
    rig->run(10);
    return static_cast<std::int64_t>(total() - before);
  }

  static sim::Table bulk(std::size_t bytes, char letter = 'x') {
    return table_with({{"text", std::string(bytes, letter)}});
  }

  static sim::Table with_count(sim::Table table, int count) {
    table.edit("inventory", [&](sim::Value& items) {
      items.table()->edit(137, [&](sim::Value& item) { item.table()->set("count", count); });
    });
    return table;
  }

  static std::vector<v1::StateChange> changes_of(const Guest& guest) {
    std::vector<v1::StateChange> changes;
    for (const v1::ServerMessage& message : guest.messages) {
      if (message.has_state_change()) changes.push_back(message.state_change());
    }
    return changes;
  }

  void expect_to_have_all(const Guest& guest) {
    const client::SharedState& state = guest.session.state();
    const std::string_view team = script::team_of(world(), id_of(guest));
    EXPECT_EQ(guest.ending(), "");
    EXPECT_EQ(state.team_name, team);
    EXPECT_EQ(as_sent(state.room), as_sent(script::room_properties(world())));
    EXPECT_EQ(as_sent(state.team), as_sent(script::team_properties(world(), team)));
    EXPECT_EQ(as_sent(state.private_state), as_sent(script::private_state(world(), id_of(guest))));
    for (const sim::Entity& entity : world().entities()) {
      const protocol::EntityState* seen = guest.session.view().find(wire_id(&entity));
      ASSERT_NE(seen, nullptr);
      EXPECT_EQ(as_sent(seen->traits.properties), as_sent(world().properties(entity.id)));
    }
  }

  std::optional<Rig> rig;
};

TEST_P(StateSync, OneFieldOfALargeInventoryTakesUnderFortyBytes) {
  const Guest& guest = join();
  const sim::Table table = table_with({{"gold", 5}, {"inventory", inventory_of(200)}});
  script::set_private_state(world(), id_of(guest), table);
  *world().edit_properties(id_of(guest)) = table;
  rig->run(300);
  const std::int64_t idle = bytes_in_ten_ticks();
  ASSERT_EQ(bytes_in_ten_ticks(), idle);

  script::set_private_state(world(), id_of(guest), with_count(table, 2));
  const std::int64_t for_private = bytes_in_ten_ticks() - idle;
  *world().edit_properties(id_of(guest)) = with_count(table, 3);
  const std::int64_t for_entity = bytes_in_ten_ticks() - idle;
  EXPECT_LT(for_private, 40);
  EXPECT_LT(for_entity, 40);
  expect_to_have_all(guest);
}

TEST_P(StateSync, ATicksEditsComeTogetherWithItsNumberAndBeforeItsMessages) {
  Guest& guest = join();
  guest.messages.clear();
  guest.tell_script("ping");
  rig->run(1);
  script::set_room_properties(world(), table_with({{"a", 1}, {"b", 2}}));
  const std::uint32_t tick = rig->room_of(guest).tick() + 1;
  rig->run(1);
  ASSERT_EQ(guest.messages.size(), 2);
  EXPECT_EQ(guest.messages[0].state_change().tick(), tick);
  EXPECT_EQ(guest.messages[0].state_change().edits_size(), 2);
  EXPECT_EQ(guest.messages[1].custom().name(), "ping");
}

TEST_P(StateSync, EachHasTheirOwnTeamsTableAndASpectatorOnlyTheRooms) {
  const Guest& red = join();
  const Guest& blue = join();
  const Guest& watcher = join({.profile = {.spectator = true}});
  script::set_room_properties(world(), table_with({{"round", 1}}));
  script::set_team_properties(world(), "red", table_with({{"plan", "north"}, {"only", 1}}));
  script::set_team_properties(world(), "blue", table_with({{"plan", "south"}}));
  script::set_private_state(world(), id_of(red), table_with({{"gold", 3}}));
  script::set_team(world(), id_of(blue), "blue");
  for (const char* team : {"red", "blue", "nobody else's", "red", ""}) {
    script::set_team(world(), id_of(red), team);
    rig->run(2);
    expect_to_have_all(red);
    expect_to_have_all(blue);
  }
  EXPECT_EQ(changes_of(blue).size(), 2);
  EXPECT_EQ(changes_of(watcher).size(), 1);
  EXPECT_EQ(watcher.session.state().room.get("round"), 1);
}

TEST_P(StateSync, TheRestOfAnOldTeamsTableIsNotSent) {
  const Guest& guest = join();
  script::set_team_properties(world(), "red", bulk(500'000));
  script::set_team_properties(world(), "blue", bulk(30'000, 'b'));
  script::set_team(world(), id_of(guest), "red");
  rig->run(3);
  script::set_team(world(), id_of(guest), "blue");
  rig->run(30);
  expect_to_have_all(guest);
  EXPECT_EQ(changes_of(guest).size(), 1);
}

TEST_P(StateSync, ALargeTableHoldsUpNeitherSnapshotsNorOtherTables) {
  const Guest& guest = join();
  script::set_room_properties(world(), bulk(1'200'000));
  int ticks = 0;
  while (guest.session.state().room.empty() && ++ticks < 1000) {
    script::set_private_state(world(), id_of(guest), table_with({{"n", ticks}}));
    rig->run(1);
    ASSERT_EQ(guest.session.view().tick(), rig->room_of(guest).tick());
    ASSERT_TRUE(ticks < 9 || *guest.session.state().private_state.get("n").integer() > ticks - 9);
  }
  rig->run(9);
  expect_to_have_all(guest);
}

TEST_P(StateSync, TablesThatAreRewrittenEveryTickTakeTurnsAndStarveNoChat) {
  Guest& guest = join();
  Guest& stalled = join();
  stalled.reads = false;
  for (int tick = 0; tick < 200; ++tick) {
    const auto letter = static_cast<char>('a' + tick % 26);
    script::set_room_properties(world(), bulk(60'000 + tick, letter));
    script::set_private_state(world(), id_of(guest), bulk(60'000 + tick, letter));
    // Together these are far more than a congested room would pass on.
    if (tick % 2 == 0 && tick < 180) guest.say(std::string(600, 'c'));
    rig->run(1);
  }
  EXPECT_EQ(guest.chats().size(), 90);
  const std::vector<v1::StateChange> changes = changes_of(guest);
  ASSERT_GE(changes.size(), 6);
  for (std::size_t at = 1; at < changes.size(); ++at) {
    EXPECT_NE(changes[at].scope(), changes[at - 1].scope());
  }
  stalled.reads = true;
  rig->run(200);
  expect_to_have_all(guest);
  expect_to_have_all(stalled);
  EXPECT_LE(changes_of(stalled).size(), 3);
}

TEST_P(StateSync, LargePropertiesGoOnlyToThoseWhoSeeTheEntity) {
  const Guest& near = join();
  const sim::EntityId chest = world().spawn({.size = {8, 8}}, sim::position_of({1000, 1000}, 0));
  const std::uint32_t id = wire_id(world().find(chest));
  *world().edit_properties(chest) = bulk(2000, 'a');
  rig->run(5);
  expect_to_have_all(near);

  world().jump_to(chest, sim::position_of({100, 100}, 0));
  *world().edit_properties(chest) = bulk(2000, 'b');
  const std::int64_t as_it_leaves = bytes_in_ten_ticks();
  EXPECT_LT(as_it_leaves - bytes_in_ten_ticks(), 100);
  EXPECT_EQ(near.session.view().find(id), nullptr);

  world().jump_to(chest, sim::position_of({1000, 1000}, 0));
  rig->run(5);
  expect_to_have_all(near);
  *world().edit_properties(chest) = bulk(10, 'c');
  rig->run(5);
  expect_to_have_all(near);
  EXPECT_FALSE(near.session.view().find(id)->traits.large_properties);
}

TEST_P(StateSync, AllConvergeOverABadLinkWithResumesAndTheSmallestQueue) {
  for (unsigned seed = 1; seed <= 4; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    start(seed % 2 == 0 ? 4096 : 256 * 1024);
    std::mt19937 random{seed};
    std::array guests{&join({}, test::kBadLink), &join({}, test::kBadLink)};
    const auto edited = [&](sim::Table table) {
      test::edit_at_random(table, random);
      return table;
    };
    for (int tick = 0; tick < 250; ++tick) {
      Guest*& guest = guests.at(random() % 2);
      const sim::EntityId id = id_of(*guest);
      const std::string team = random() % 2 == 0 ? "red" : "blue";
      script::set_room_properties(world(), edited(script::room_properties(world())));
      script::set_team_properties(world(), team, edited(script::team_properties(world(), team)));
      script::set_private_state(world(), id, edited(script::private_state(world(), id)));
      *world().edit_properties(id) =
          random() % 20 == 0 ? sim::Table{} : edited(world().properties(id));
      if (random() % 30 == 0) script::set_team(world(), id, random() % 3 == 0 ? "" : team);
      if (random() % 80 == 0) guest = &join({.resume = guest->resume}, test::kBadLink);
      rig->run(1);
    }
    rig->run(400);
    for (const Guest* guest : guests) expect_to_have_all(*guest);
  }
}

INSTANTIATE_TEST_SUITE_P(Transports, StateSync,
                         testing::Values(client::Transport::kUdp, client::Transport::kWebSocket));

TEST(StateOverASlowWebSocket, LeavesMostSnapshotsTheirPlace) {
  Rig rig;
  Guest& guest = rig.join(client::Transport::kWebSocket);
  guest.read_bytes_per_tick = 1500;
  script::set_room_properties(rig.world_of(guest), table_with({{"a", std::string(600'000, 'x')}}));
  int ticks = 0;
  for (; guest.session.state().room.empty() && ticks < 2000; ++ticks) rig.run(1);
  EXPECT_EQ(guest.ending(), "");
  EXPECT_LT(ticks, 800) << "the link itself needs 400";
  EXPECT_LT(rig.metrics.snapshots_skipped.value(), ticks / 3);
}

// A kernel's buffers take all this, so the socket never says that it is behind.
TEST(StateOverASlowWebSocket, MakesNoSnapshotLateThoughTheSocketTakesItAll) {
  constexpr std::size_t kLinkBytesPerTick = 1500;
  Rig rig;
  Guest& guest = rig.join(client::Transport::kWebSocket);
  guest.reads = false;
  script::set_room_properties(rig.world_of(guest), table_with({{"a", std::string(200'000, 'x')}}));
  std::deque<std::string> on_the_way;
  std::size_t carried = 0;
  std::uint32_t worst_lag = 0;
  int ticks = 0;
  for (; guest.session.state().room.empty() && ticks < 2000; ++ticks) {
    rig.run(1);
    std::ranges::move(std::exchange(guest.socket->frames, {}), std::back_inserter(on_the_way));
    for (carried += kLinkBytesPerTick; !on_the_way.empty() && on_the_way[0].size() <= carried;
         on_the_way.pop_front()) {
      const std::string& frame = on_the_way[0];
      carried -= frame.size();
      EXPECT_NE(guest.session.read_packet(
                    {reinterpret_cast<const std::uint8_t*>(frame.data()), frame.size()}, rig.now),
                client::Session::Read::kMalformed);
    }
    if (on_the_way.empty()) carried = 0;
    worst_lag = std::max(worst_lag, rig.room_of(guest).tick() - guest.session.view().tick());
  }
  EXPECT_LT(ticks, 250) << "the link itself needs 135";
  EXPECT_LE(worst_lag, 10);
}

TEST(ChangeCache, EncodesAChangeOnceForAllWithTheSameBase) {
  TrackedTable tracked;
  tracked.update(inventory_of(3));
  const SharedVersion first = tracked.version();
  tracked.update(inventory_of(3));
  EXPECT_EQ(tracked.version(), first);
  tracked.update(inventory_of(4));
  ChangeCache cache;
  const SharedMessage message = cache.message({}, first, tracked.version(), 1);
  EXPECT_EQ(cache.message({}, first, tracked.version(), 1), message);
  EXPECT_GT(cache.message({}, nullptr, tracked.version(), 1)->size(), message->size());
}

}  // namespace
}  // namespace sidestep::server
