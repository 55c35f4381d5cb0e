#include "tests/server/rooms/venue.hpp"

namespace sidestep::server {
namespace {

const std::string kPresenceNotes = R"(
  on_drop = function(room, p) note(room, 'drop ' .. p.name .. ' ' .. tostring(p.connected)) end,
  on_resume = function(room, p) note(room, 'resume ' .. p.name .. ' ' .. tostring(p.connected)) end,
  on_leave = function(room, p) note(room, 'leave ' .. p.name) room:emit('left', p.name) end,)";

const std::string kBouncer = kPresenceNotes + R"(
  on_message = function(room, player, name)
    note(room, name)
    player:send('verdict', ('x'):rep(5000))
    player:kick('no ' .. name)
    player:kick('a second reason')
  end,
  on_command = function(room, name)
    if name == 'close' then
      room:broadcast('verdict', ('x'):rep(5000))
      room.data.closing = true
    else
      room:players()[1]:kick()
    end
  end,
  on_tick = function(room)
    if room.data.closing then room:emit('result') room:close('game over') end
  end,)";

std::string ending_in_words(const Guest& guest) {
  const auto& ending = guest.session.ending();
  return ending ? ending->code + ": " + ending->message : "";
}

class ScriptedLeaving : public testing::TestWithParam<client::Transport> {};

TEST_P(ScriptedLeaving, AKickedPlayerGetsTheirMessagesAndTheReasonAndCannotResume) {
  Venue venue{kBouncer};
  const Guest& bob = venue.join(Venue::as("bob"));
  Guest& ada = venue.rig->join(GetParam(), Venue::as("ada"));
  ada.tell_script("cheating");
  venue.rig->run(10);
  EXPECT_EQ(ending_in_words(ada), "kicked: no cheating");
  EXPECT_THAT(Venue::customs(ada), testing::ElementsAre(testing::StartsWith("verdict")));
  EXPECT_EQ(venue.notes(), "cheating, leave ada");
  EXPECT_EQ(venue.rig->try_join({.resume = ada.resume}), "unknown_resume");
  EXPECT_EQ(bob.ending(), "");
  venue.stop_and_verify();
}

TEST_P(ScriptedLeaving, AClosedRoomTicksNoMoreAndTellsEverybodyWhy) {
  Venue venue{kBouncer};
  venue.rig->settings.webhook.url = "http://receiver.invalid";
  const Guest& ada = venue.rig->join(GetParam(), Venue::as("ada"));
  const Guest& sam = venue.rig->join(GetParam(), Venue::watching("sam"));
  const Grant late = venue.rig->reserve(Venue::as("bob"));
  venue.command({.name = "close"});
  const Guest& bob = venue.rig->dial(late, client::Transport::kWebSocket);
  venue.rig->run(10);
  for (const Guest* guest : {&ada, &sam, &bob}) {
    EXPECT_EQ(ending_in_words(*guest), "room_closed: game over");
    EXPECT_EQ(Venue::customs(*guest).size(), guest == &bob ? 0 : 1);
  }
  EXPECT_THAT(venue.rig->stored_events(),
              testing::ElementsAre(testing::StartsWith("result"), testing::StartsWith("left")));
  EXPECT_TRUE(venue.rig->lobby.rooms().empty());
  venue.expect_all_verified();
}

INSTANTIATE_TEST_SUITE_P(Over, ScriptedLeaving,
                         testing::Values(client::Transport::kUdp, client::Transport::kWebSocket));

TEST(ScriptedKicks, TheRestOfWhatTheyHadSaidIsNotHeard) {
  Venue venue{kBouncer};
  const Guest& bob = venue.join(Venue::as("bob"));
  venue.say_at_once(venue.join(Venue::as("ada")), {"before", "/cheating", "/more", "after"});
  venue.rig->run(10);
  EXPECT_EQ(venue.notes(), "cheating, leave ada");
  EXPECT_THAT(bob.chats(), testing::ElementsAre("before"));
  venue.stop_and_verify();
}

TEST(ScriptedKicks, AClientThatTakesNothingIsGoneWithinASecondOrSo) {
  Venue venue{kBouncer};
  Guest& ada = venue.rig->join(client::Transport::kUdp, Venue::as("ada"));
  ada.reads = false;
  ada.tell_script("stalling");
  venue.rig->run(10);
  EXPECT_EQ(venue.notes(), "stalling, leave ada");
  EXPECT_EQ(venue.rig->lobby.seats().size(), 1);
  venue.rig->run(30);
  EXPECT_TRUE(venue.rig->lobby.seats().empty());
}

TEST(ScriptedKicks, OneWhoResumesBeforeTheLobbyKnowsIsKickedAllTheSame) {
  Venue venue{kBouncer};
  const std::string resume = venue.join(Venue::as("ada")).resume;
  venue.start_command({.name = "kick"});
  const Guest& again = venue.join({.resume = resume});
  EXPECT_EQ(ending_in_words(again), "kicked: the game removed you");
  EXPECT_EQ(venue.notes(), "leave ada");
}

TEST(ScriptedKicks, MayComeFromAnyHandlerAndSetOffOthers) {
  Venue venue{R"(
    on_join = function(room, player) if player.name == 'eve' then player:kick('at once') end end,
    on_leave = function(room, player)
      note(room, player.name)
      for _, each in ipairs(room:players()) do each:kick('in turn') end
    end)"};
  const Guest& ada = venue.join(Venue::as("ada"));
  const Guest& eve = venue.join(Venue::as("eve"));
  venue.rig->run(3);
  EXPECT_EQ(ending_in_words(eve), "kicked: at once");
  EXPECT_EQ(ending_in_words(ada), "kicked: in turn");
  EXPECT_EQ(venue.notes(), "eve, ada");
  venue.stop_and_verify();
}

TEST(ScriptedKicks, OutlastACrashOrADrainInTheSameTick) {
  for (const bool drains : {false, true}) {
    Venue venue{kBouncer};
    const std::string resume = venue.join(Venue::as("ada")).resume;
    venue.join(Venue::watching("sam"));
    venue.start_command({.name = "kick"});
    drains ? void(venue.rig->stop()) : venue.rig->run(1);
    venue.restart();
    EXPECT_EQ(venue.rig->try_join({.resume = resume}), "unknown_resume");
    venue.rig->run(5);
    EXPECT_EQ(venue.notes(), "leave ada");
    EXPECT_EQ(venue.rig->metrics.events.value(), 0);
  }
}

TEST(ScriptedKicks, OneThatOnlyACheckpointHoldsIsCarriedOutAfterARecovery) {
  Venue venue{kPresenceNotes +
              "on_tick = function(room) if room.tick == 300 then room:players()[1]:kick() end end"};
  const std::string resume = venue.join(Venue::as("ada")).resume;
  venue.rig->run(305);
  const JournalFile whole{venue.file()};
  venue.file().resize(whole.records().at(whole.checkpoints().back() + 1).offset);
  venue.restart();
  ASSERT_EQ(venue.rig->lobby.seats().size(), 1);
  venue.rig->run(3);
  EXPECT_EQ(venue.notes(), "leave ada");
  EXPECT_EQ(venue.rig->try_join({.resume = resume}), "unknown_resume");
}

TEST(ScriptedClosing, OutlastsACrashBeforeTheLobbyHasClosedTheRoom) {
  Venue venue{kBouncer};
  venue.rig->join(client::Transport::kUdp, Venue::as("ada")).reads = false;
  venue.command({.name = "close"});
  venue.rig->run(2);
  ASSERT_EQ(venue.rig->lobby.rooms().size(), 1);
  venue.restart();
  EXPECT_EQ(venue.rig->try_join({.room = "den", .create = false}), "unknown_room");
  venue.rig->run(5);
  EXPECT_TRUE(venue.rig->lobby.rooms().empty());
  EXPECT_EQ(venue.rig->metrics.events.value(), 0);
}

TEST(DropsAndResumes, AlternateAcrossDisplacementsCrashesAndDrains) {
  Venue venue{kPresenceNotes};
  Guest& first = venue.join(Venue::as("ada"));
  const JoinRequest back{.resume = first.resume};
  std::string expected;
  const auto expect_drop_and_resume = [&] {
    Guest& guest = venue.join(back);
    expected += std::string{expected.empty() ? "" : ", "} + "drop ada false, resume ada true";
    EXPECT_EQ(venue.notes(), expected);
    venue.rig->run(30);
    return &guest;
  };
  venue.rig->router.lost(first.connection, false, venue.rig->now);
  expect_drop_and_resume();
  expect_drop_and_resume();
  venue.restart();
  expect_drop_and_resume();
  venue.rig->stop();
  venue.restart();
  venue.rig->run(30);
  venue.restart();
  const Guest* last = expect_drop_and_resume();
  venue.rig->router.lost(last->connection, true, venue.rig->now);
  venue.rig->run(1);
  EXPECT_EQ(venue.notes(), expected + ", leave ada");
  venue.stop_and_verify();
}

}  // namespace
}  // namespace sidestep::server
