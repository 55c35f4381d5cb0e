#include "tests/server/rooms/venue.hpp"

namespace sidestep::server {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

const std::string kDoorkeeper = R"(
  on_start = function(room, options)
    note(room, 'started ' .. tostring(options))
    room:emit('opened', options)
  end,
  on_tick = function(room) if room.tick == 1 then room:emit('ticked') end end,
  may_join = function(room, request)
    if request.name == 'eve' then return false, 'not you' end
  end,)";

TEST(MayJoin, AdmitsOnNothingOrATrueValueAndRefusesOnAllElse) {
  const std::string plain = "refused: the room did not let you in";
  for (const auto& [body, answer] : std::initializer_list<std::pair<std::string, std::string>>{
           {"", "den"},
           {"return", "den"},
           {"return true", "den"},
           {"return 0, 'why'", "den"},
           {"return false", plain},
           {"return ({})[request.name]", plain},
           {"return false, 'why'", "refused: why"},
           {"return nil, 'why'", "refused: why"},
           {"return false, ('a'):rep(255) .. 'é'", "refused: " + std::string(255, 'a')},
           {"return false, {}", plain},
           {"error('a secret')", plain},
           {"while true do end", plain},
           {"room.data.n = 1", "den"},
           {"room.locked = true", "den"},
           {"room.metadata.n = 1", "den"},
           {"room:emit('asked')", "den"},
           {"return math.random(2)", "den"},
       }) {
    Venue venue{"may_join = function(room, request) " + body + " end"};
    EXPECT_EQ(venue.ask(Venue::as("ada")), answer) << body;
  }
}

TEST(MayJoin, SeesTheWholeRequest) {
  Venue venue{R"(may_join = function(room, r)
    return false, table.concat({r.name, tostring(r.user_id), tostring(r.spectator),
      tostring(r.options and r.options.team), tostring(r.data and r.data[1])}, ' ')
  end)"};
  EXPECT_EQ(venue.ask({.profile = {.name = "ada",
                                   .spectator = true,
                                   .user_id = "u7",
                                   .data = "[3]",
                                   .options = R"({"team": "red"})"}}),
            "refused: ada u7 true red 3");
  EXPECT_EQ(venue.ask(Venue::as("bob")), "refused: bob nil false nil nil");
}

TEST(MayJoin, CountsSeatsThatHaveYetToConnectButNotThoseThatWereRefusedOrHaveLapsed) {
  Venue venue{R"(may_join = function(room, r)
    return r.spectator or r.name ~= 'eve' and r.players < 2, r.players .. '+' .. r.spectators
  end)"};
  venue.join(Venue::as("ada"));
  venue.start_join(Venue::watching("sam"));
  for (const char* name : {"eve", "bob", "cy"}) venue.start_join(Venue::as(name));
  venue.rig->run(1);
  EXPECT_THAT(venue.answers,
              ElementsAre("sam den", "eve refused: 1+1", "bob den", "cy refused: 2+1"));
  venue.rig->run(16 * 30);
  EXPECT_EQ(venue.ask(Venue::as("eve")), "refused: 1+0");
}

TEST(MayJoin, ASeatIsHeldWhileTheRoomIsAsked) {
  config::WorldSettings two = field_settings();
  two.max_players = 2;
  Venue venue{kDoorkeeper, two};
  venue.ask(Venue::as("ada"));
  for (const char* name : {"bob", "cy"}) venue.start_join(Venue::as(name));
  venue.rig->run(1);
  EXPECT_THAT(venue.answers, ElementsAre(HasSubstr("cy room_full"), "bob den"));
}

TEST(MayJoin, ARefusedOpenerLeavesNothingBehind) {
  Venue venue{kDoorkeeper};
  const std::string log = log_of([&] {
    venue.start_join(Venue::as("eve", "den", "7"));
    EXPECT_FALSE(venue.entry().is_listed());
    const RoomId room = venue.entry().id;
    venue.rig->run(30);
    EXPECT_EQ(venue.rig->find(room), nullptr);
  });
  EXPECT_THAT(venue.answers, ElementsAre("eve refused: not you"));
  EXPECT_THAT(log, IsEmpty());
  EXPECT_THAT(venue.disk.files, IsEmpty());
  EXPECT_THAT(venue.rig->lobby.rooms(), IsEmpty());
  EXPECT_THAT(venue.rig->lobby.seats(), IsEmpty());
  EXPECT_EQ(venue.rig->metrics.events.value() + venue.rig->metrics.rooms_opened.value(), 0);
}

TEST(MayJoin, ThoseWhoWaitedOnADiscardedRoomOpenItAfresh) {
  Venue venue{kDoorkeeper};
  venue.rig->settings.webhook.url = "http://receiver.invalid";
  venue.start_join(Venue::as("eve", "den", "1"));
  JoinRequest invited = Venue::as("cy");
  invited.create = false;
  venue.start_join(invited);
  venue.start_join(Venue::as("ada", "den", "2"));
  venue.start_join(Venue::as("bob", "den", "3"));
  venue.rig->run(5);
  EXPECT_THAT(venue.answers, ElementsAre("eve refused: not you", HasSubstr("cy unknown_room"),
                                         "ada den", "bob den"));
  EXPECT_EQ(venue.notes(), "started 2");
  EXPECT_EQ(venue.disk.journals().size(), 1);
  venue.stop_and_verify();
  EXPECT_THAT(venue.rig->stored_events(), ElementsAre("opened2", "tickednull"));
}

TEST(MayJoin, ARefusalIsTheAnswerEvenIfTheJoinNamedNoRoom) {
  Venue venue{R"(may_join = function(room, r) return r.name ~= room.data.banned, 'banned' end,
    on_command = function(room, name) room.data.banned = name end)"};
  venue.ask(Venue::as("ada", ""));
  venue.command({.name = "eve"});
  EXPECT_EQ(venue.ask(Venue::as("eve", "")), "refused: banned");
  EXPECT_EQ(venue.ask(Venue::watching("eve", "")), "refused: banned");
  EXPECT_EQ(venue.rig->lobby.rooms().size(), 1);
}

TEST(MayJoin, WhatItChangesIsActedOnAndRecovered) {
  Venue venue{R"(may_join = function(room, r)
    note(room, r.name .. r.options .. r.players .. r.spectators .. '/' .. math.random(1000))
    if r.name == 'eve' then return false end
    if r.name == 'bob' then room:players()[1]:kick('make way') room.locked = true end
  end)"};
  const Guest& ada = venue.join(Venue::as("ada", "den", "7"));
  venue.ask(Venue::as("eve", "den", "8"));
  EXPECT_EQ(venue.ask(Venue::as("bob", "den", "9")), "den");
  EXPECT_TRUE(venue.entry().status.locked);
  venue.rig->run(40);
  EXPECT_EQ(ada.ending(), "kicked");
  const std::string notes = venue.notes();
  EXPECT_THAT(notes, testing::MatchesRegex("ada700/[0-9]+, eve810/[0-9]+, bob910/[0-9]+"));
  venue.restart();
  venue.rig->run(1);
  EXPECT_EQ(venue.notes(), notes);
  venue.stop_and_verify();
}

TEST(MayJoin, IsRecordedOnlyIfItChangesOrSendsSomething) {
  for (const auto& [body, recorded] : {std::pair{"local _ = room.data.n, room:players()", false},
                                       {"room.data.n = r.players", true},
                                       {"math.random()", true},
                                       {"room:broadcast('knock')", true}}) {
    Venue venue{std::string{"may_join = function(room, r) "} + body + " end"};
    venue.join(Venue::as("ada"));
    venue.ask(Venue::as("bob", "den", R"("sesame")"));
    venue.rig->run(40);
    venue.stop_and_verify();
    EXPECT_EQ(venue.recorded().find("sesame") != std::string::npos, recorded) << body;
  }
}

TEST(MayJoin, IsAnsweredByASlowedRoomAsACommandIs) {
  Venue venue{R"(may_join = function(room, r) return r.name ~= 'eve', 'no' end,
    on_tick = function(room) for _ = 1, room.name == 'den' and 8 or 0 do room:emit('work') end end,
    on_command = function() return 1 end)"};
  venue.rig->threads.work_done = [&] {
    return std::chrono::milliseconds{5} * static_cast<int>(venue.rig->metrics.events.value());
  };
  venue.join(Venue::as("ada"));
  venue.join(Venue::as("bob", "quiet"));
  venue.rig->run(60);
  ASSERT_EQ(venue.rig->threads.spare_count(), 1);
  venue.start_join(Venue::as("eve"));
  venue.start_command({.name = "one"});
  venue.start_join(Venue::as("cy"));
  venue.rig->run(10);
  EXPECT_THAT(venue.answers, ElementsAre("eve refused: no", "cy den", "1"));
}

TEST(MayJoin, AJoinThatMeetsARoomThatHasJustLockedOrClosedGoesElsewhere) {
  for (const auto& [action, named_answer] : {std::pair{"room.locked = true", "cy room_locked"},
                                             std::pair{"room:close()", "cy field-"}}) {
    Venue venue{kDoorkeeper + "on_command = function(room) " + action + " end"};
    venue.join(Venue::as("ada", ""));
    venue.start_command({.name = "now"});
    venue.start_join(Venue::as("bob", ""));
    venue.start_join(Venue::as("cy", "field-1"));
    venue.rig->run(5);
    EXPECT_THAT(venue.answers,
                testing::UnorderedElementsAre("null", "bob field-2", HasSubstr(named_answer)));
  }
}

TEST(MayJoin, IsAnsweredWhateverHappensMeanwhile) {
  using Mishap = void (*)(Rig&);
  for (const auto& [mishap, code] : std::initializer_list<std::pair<Mishap, const char*>>{
           {[](Rig& rig) { rig.lobby.drain(rig.now, rig.now); }, "draining"},
           {[](Rig& rig) { rig.lobby.close_all(rig.now); }, "draining"},
           {[](Rig& rig) { rig.lobby.expire(rig.now + std::chrono::seconds{5}); },
            "room_unavailable"},
       }) {
    Venue venue{kDoorkeeper};
    venue.start_join(Venue::as("ada"));
    venue.start_join(Venue::as("bob"));
    mishap(*venue.rig);
    venue.rig->run(5);
    EXPECT_THAT(venue.answers, ElementsAre(HasSubstr(code), HasSubstr(code)));
    EXPECT_THAT(venue.rig->lobby.rooms(), IsEmpty());
    EXPECT_THAT(venue.disk.files, IsEmpty());
    EXPECT_EQ(venue.rig->metrics.events.value(), 0);
  }
}

TEST(MayJoin, IsAnsweredIfTheRoomFailsToOpenOrAnOperatorStepsIn) {
  Venue venue{kDoorkeeper};
  venue.start_join(Venue::as("ada"));
  venue.rig->lobby.kick(venue.rig->lobby.seats().begin()->first, {.message = "out"},
                        venue.rig->now);
  HostedWorld broken = venue.world;
  give_script(broken, {.file = "broken.lua", .text = "(", .has_may_join = true});
  venue.rig->lobby.replace_worlds({std::make_shared<HostedWorld>(broken)});
  venue.start_join(Venue::as("bob"));
  venue.start_join(Venue::as("cy"));
  venue.rig->run(5);
  EXPECT_THAT(venue.answers, ElementsAre("ada refused: out", HasSubstr("bob room_unavailable"),
                                         HasSubstr("cy room_unavailable")));
}

TEST(MayJoin, CountsFromTheMomentOfAReloadOrARecoveryButNeverForAResume) {
  Venue venue{""};
  EXPECT_TRUE(
      std::holds_alternative<Grant>(venue.rig->lobby.join(Venue::as("ada"), venue.rig->now)));
  const std::string resume = venue.join(Venue::as("eve")).resume;
  venue.rig->lobby.replace_worlds({std::make_shared<HostedWorld>(Venue::world_with(kDoorkeeper))});
  EXPECT_EQ(venue.ask(Venue::as("eve")), "refused: not you");
  venue.stop_and_verify();
  venue.world = host_world(field_settings("other"), open_field(9, 9));
  venue.restart();
  EXPECT_EQ(venue.ask(Venue::as("eve")), "refused: not you");
  EXPECT_EQ(venue.ask({.resume = resume}), "den");
}

TEST(JoinOptions, AreRecordedOnlyForAHandlerThatTakesThem) {
  for (const std::string parameters : {"", ", data", ", data, options", ", ..."}) {
    Venue venue{"may_join = function() end, on_join = function(room, player" + parameters +
                ") end"};
    const std::string log = log_of([&] { venue.join(Venue::as("ada", "den", R"("sesame")")); });
    venue.stop_and_verify();
    EXPECT_THAT(log, Not(HasSubstr("sesame")));
    EXPECT_EQ(venue.recorded().find("sesame") != std::string::npos,
              parameters.ends_with("options") || parameters.ends_with("..."));
  }
}

TEST(JoinOptions, ReachTheHandlersOfArrivalsInPlayAndInRecovery) {
  Venue venue{R"(
    on_join = function(room, player, data, options) note(room, player.name .. options.team) end,
    on_spectate = function(room, one, data, options) note(room, one.name .. options.team) end)"};
  venue.join(Venue::as("ada", "den", R"({"team": 1})"));
  venue.join(
      {.room = "den", .profile = {.name = "sam", .spectator = true, .options = R"({"team": 2})"}});
  venue.rig->run(40);
  venue.restart();
  venue.rig->run(1);
  EXPECT_EQ(venue.notes(), "ada1, sam2");
  venue.stop_and_verify();
}

}  // namespace
}  // namespace sidestep::server
