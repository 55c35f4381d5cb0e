#include "sim/queries/queries.hpp"
#include "tests/server/scripts/stage.hpp"
#include "tests/server/visibility/chambers.hpp"

namespace sidestep::server {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

/// Ada and Bo play, and Sam watches. Each deed is Lua that may use `room`, `ada`, `bo` and `sam`.
struct Hideout : Studio {
  explicit Hideout(std::initializer_list<std::string> deeds, bool line_of_sight = false)
      : Studio{patient_settings(), chambers(script_of(deeds), line_of_sight)} {}

  static std::string script_of(std::initializer_list<std::string> deeds) {
    std::string script = "local deeds = {";
    for (const std::string& deed : deeds)
      script += "function(room, ada, bo, sam) " + deed + " end,";
    return script + R"(}
      return { on_message = function(room)
        room.data.done = (room.data.done or 0) + 1
        deeds[room.data.done](room, room:players()[1], room:players()[2], room:spectators()[1])
      end })";
  }

  void do_next_deed() {
    ada.tell_script("next");
    rig->run(8);
    EXPECT_EQ(rig->metrics.script_failures[script::Fault::kError].value(), 0);
  }

  static std::vector<std::string> seen_by(const Guest& guest) {
    std::vector<std::string> names;
    for (const protocol::EntityState& entity : guest.session.view().slots()) {
      if (entity.id != 0) names.push_back(entity.traits.kind == 0 ? entity.traits.name : "thing");
    }
    return names;
  }

  void follow(std::uint32_t entity) {
    v1::ClientMessage message;
    message.mutable_follow()->set_entity(entity);
    EXPECT_EQ(sam.session.send(message), protocol::reliable::Status::kOk);
    rig->run(4);
  }

  [[nodiscard]] std::uint32_t id_of(const Guest& guest) const {
    return wire_id(&rig->entity_of(guest));
  }

  /// The speaker's entity in the last line that the guest heard.
  static std::uint32_t speaker_for(const Guest& guest) {
    const auto line = std::find_if(guest.messages.rbegin(), guest.messages.rend(),
                                   [](const auto& each) { return each.has_chat(); });
    EXPECT_EQ(line->chat().name(), "bo");
    EXPECT_FALSE(line->chat().spectator());
    return line->chat().entity();
  }

  Guest& ada = rig->join(client::Transport::kUdp, Venue::as("ada"));
  Guest& bo = rig->join(client::Transport::kWebSocket, Venue::as("bo"));
  Guest& sam = rig->join(client::Transport::kWebSocket, Venue::watching("sam"));
};

TEST(Hiding, AHiddenSpeakerHasANameAndNoEntity) {
  Hideout hideout{"bo.visible_to = 'team'", "ada.team, bo.team = 'red', 'red'"};
  for (const bool mates : {false, true}) {
    hideout.do_next_deed();
    hideout.bo.say("hello");
    hideout.rig->run(4);
    EXPECT_EQ(Hideout::speaker_for(hideout.ada), mates ? hideout.id_of(hideout.bo) : 0);
    EXPECT_EQ(Hideout::speaker_for(hideout.bo), hideout.id_of(hideout.bo));
    EXPECT_EQ(Hideout::speaker_for(hideout.sam), 0);
  }
}

TEST(Hiding, ASpectatorsLineSaysThatItIsOne) {
  Hideout hideout{""};
  hideout.sam.say("hello");
  hideout.rig->run(4);
  EXPECT_TRUE(hideout.ada.messages.back().chat().spectator());
}

TEST(Hiding, ASpeakerBehindAWallHasNoEntity) {
  Hideout hideout{{"bo:jump_to(192, 64)"}, /*line_of_sight=*/true};
  hideout.do_next_deed();
  hideout.bo.say("hello");
  hideout.rig->run(4);
  EXPECT_EQ(Hideout::speaker_for(hideout.ada), 0);
}

TEST(Hiding, AnEntitysBroadcastGoesToThoseWhoSeeItWhenTheTickEnds) {
  Hideout hideout{{"bo:broadcast('hidden after') bo.visible_to = 'self'",
                   "bo:broadcast('shown after') ada:broadcast('second', 2) bo.visible_to = 'all'",
                   "bo:jump_to(200, 64) bo:broadcast('walled off') room.data.bomb = "
                   "room:spawn('thing', 40, 40)",
                   "room.data.bomb:broadcast('last words') room.data.bomb:despawn()"},
                  true};
  for (int deed = 0; deed < 4; ++deed) hideout.do_next_deed();
  EXPECT_THAT(Venue::customs(hideout.ada), ElementsAre("shown after", "second 2", "last words"));
  EXPECT_THAT(Venue::customs(hideout.bo),
              ElementsAre("hidden after", "shown after", "second 2", "walled off"));
  EXPECT_THAT(Venue::customs(hideout.sam), ElementsAre("last words"));
}

TEST(Hiding, AClientThatStopsReadingKeepsNobodyInSight) {
  Hideout hideout{{"ada:jump_to(192, 64)", "ada:hit {damage = 1}"}, /*line_of_sight=*/true};
  hideout.bo.reads = false;
  for (int line = 0; line < 12; ++line) hideout.ada.say(std::string(1000, 'x'));
  hideout.rig->run(60);
  hideout.do_next_deed();
  hideout.do_next_deed();
  ASSERT_LT(hideout.bo.socket->frames.size(), 60) << "the server never stopped sending";
  hideout.bo.reads = true;
  hideout.rig->run(30);
  const auto is_hit = [](const v1::ServerMessage& message) { return message.has_hit(); };
  EXPECT_EQ(std::ranges::count_if(hideout.ada.messages, is_hit), 1);
  EXPECT_EQ(std::ranges::count_if(hideout.bo.messages, is_hit), 0);
}

TEST(Hiding, AClientThatStopsReadingHearsNoLastWordsOfWhatItHadSeen) {
  Hideout hideout{
      {"room.data.thing = room:spawn('thing', 64, 64)", "room.data.thing:jump_to(192, 64)",
       "room.data.thing:broadcast('pop') room.data.thing:despawn()"},
      /*line_of_sight=*/true};
  hideout.do_next_deed();
  ASSERT_THAT(Hideout::seen_by(hideout.bo), testing::Contains("thing"));
  hideout.bo.reads = false;
  for (int line = 0; line < 12; ++line) hideout.ada.say(std::string(1000, 'x'));
  hideout.rig->run(60);
  hideout.do_next_deed();
  hideout.do_next_deed();
  ASSERT_LT(hideout.bo.socket->frames.size(), 60) << "the server never stopped sending";
  hideout.bo.reads = true;
  hideout.rig->run(30);
  EXPECT_THAT(Venue::customs(hideout.bo), IsEmpty());
}

TEST(Hiding, WhatIsInAHiddenContainerIsHiddenButNotFromThoseInIt) {
  Hideout hideout{R"(local cart = room:spawn('thing', 64, 64)
                     cart.visible_to = {}
                     ada:move_into(cart) bo:move_into(cart)
                     room:spawn('thing', 0, 0):move_into(bo))",
                  "bo.visible_to = 'self'"};
  hideout.do_next_deed();
  EXPECT_THAT(Hideout::seen_by(hideout.ada), UnorderedElementsAre("ada", "bo", "thing", "thing"));
  hideout.do_next_deed();
  EXPECT_THAT(Hideout::seen_by(hideout.ada), UnorderedElementsAre("ada", "thing"));
  EXPECT_THAT(Hideout::seen_by(hideout.sam), IsEmpty());
}

TEST(Hiding, WhoIsInWhichTeamCostsOthersNoByte) {
  const auto bytes_to_ada = [](const std::string& deed) {
    Hideout hideout{{deed}, /*line_of_sight=*/true};
    std::string bytes;
    hideout.ada.wiretap = [&](std::string_view packet) { bytes += packet; };
    hideout.do_next_deed();
    return bytes;
  };
  EXPECT_EQ(bytes_to_ada("bo.team, bo.always_visible_to, bo.private.role = 'spies', 'team', 'spy'"),
            bytes_to_ada(""));
}

TEST(Hiding, AnOpenedWallShowsWhatIsBehindItBeforeItCanBeSeen) {
  Hideout hideout{{"ada:jump_to(132, 132) bo:jump_to(196, 132) room:tile(5, 1).kind = ''"}, true};
  hideout.do_next_deed();
  int shown_from = 0;
  hideout.ada.input.stick_y = -127;
  hideout.bo.input.stick_y = -127;
  const sim::World& world = hideout.rig->world_of(hideout.ada);
  int tick = 0;
  for (; !sim::in_sight(world, hideout.rig->entity_of(hideout.ada),
                        hideout.rig->entity_of(hideout.bo));
       ++tick) {
    ASSERT_LT(tick, 60);
    if (Hideout::seen_by(hideout.ada).size() == 1) shown_from = tick + 1;
    hideout.rig->run(1);
  }
  EXPECT_GT(shown_from, 4);
  EXPECT_LE(shown_from, tick - 4);
}

TEST(Hiding, WallsThatWereChangedStaySoAfterARestart) {
  Hideout hideout{{"ada:jump_to(132, 36) bo:jump_to(196, 36) room:tile(5, 1).kind = ''"}, true};
  hideout.do_next_deed();
  const std::string resume = hideout.ada.resume;
  EXPECT_TRUE(hideout.rig->stop());
  hideout.restart();
  hideout.rig->run(1);
  const Guest& ada = hideout.rig->join(client::Transport::kWebSocket, {.resume = resume});
  EXPECT_THAT(Hideout::seen_by(ada), UnorderedElementsAre("ada", "bo"));
}

TEST(Hiding, AMoveChainDoesNotSayWhereAnotherWasTeleportedBehindAWall) {
  Studio studio{patient_settings(), chambers(R"(return {
    on_join = function(room, player) player:jump_to(36, 64) room:spawn('thing', 100, 64) end,
    movers = { player = { on_crossed = function(_, _, other) other:jump_to(200, 64) end } } })",
                                             /*line_of_sight=*/true)};
  Guest& ada = studio.rig->join(client::Transport::kWebSocket);
  v1::ClientMessage debug;
  debug.mutable_debug()->set_move_chains(true);
  EXPECT_EQ(ada.session.send(debug), protocol::reliable::Status::kOk);
  studio.rig->run(4);
  EXPECT_EQ(Hideout::seen_by(ada).size(), 2);
  ada.input.stick_x = 127;
  studio.rig->run(20);
  EXPECT_EQ(Hideout::seen_by(ada).size(), 1);
  EXPECT_TRUE(ada.messages.back().has_move_chain());
  for (const v1::ServerMessage& message : ada.messages) {
    for (const auto& move : message.move_chain().moves()) EXPECT_LT(move.to_x(), kChamberSides[1]);
  }
}

TEST(Hiding, NoWallHidesAPlatformThatFollowsAPath) {
  const HostedWorld plain = chambers("return {}", /*line_of_sight=*/true);
  sim::Game game = *plain.data.game;
  game.entity_kinds.push_back(game.entity_kinds.back());
  game.entity_kinds.back().name = "lift";
  game.entity_kinds.back().ready_made.platform = {.path = {{0, 32}},
                                                  .speed = sim::Fixed::from_pixels(1)};
  Studio studio{patient_settings(), with_script(host_game(plain.settings, game), R"(return {
    on_start = function(room) room:spawn('thing', 200, 40) room:spawn('lift', 240, 40) end })")};
  const Guest& ada = studio.rig->join(client::Transport::kWebSocket);
  studio.rig->run(4);
  EXPECT_EQ(ada.session.view().find(1), nullptr);
  EXPECT_NE(ada.session.view().find(2), nullptr);
}

TEST(Spectators, FollowAPlayerToAnyLevelWhileTheyMaySeeThem) {
  Hideout hideout{"bo:jump_to {x = 1640, y = 64, level = 'cellar'}",
                  "bo.visible_to = 'self' bo:jump_to {x = 32, y = 32, level = ada.level}",
                  "sam.sees_all = true"};
  const protocol::View& view = hideout.sam.session.view();
  hideout.follow(hideout.id_of(hideout.bo));
  hideout.do_next_deed();
  EXPECT_EQ(view.following(), hideout.id_of(hideout.bo));
  EXPECT_EQ(view.level(), 1);
  EXPECT_THAT(Hideout::seen_by(hideout.sam), ElementsAre("bo"));

  hideout.do_next_deed();
  EXPECT_EQ(view.following(), 0);
  EXPECT_EQ(view.origin(), (sim::Point{1640, 64}));
  hideout.do_next_deed();
  EXPECT_EQ(view.origin(), (sim::Point{32, 32}));

  hideout.sam.input.stick_x = 127;
  hideout.rig->run(4);
  EXPECT_EQ(view.following(), 0);
}

TEST(Spectators, WithLineOfSightNeitherSeeNorFollowPlayersUntilAllowed) {
  Hideout hideout{{"bo:jump_to(200, 64) room:spawn('thing', 220, 90)",
                   "bo.team, sam.team = 'red', 'red'", "sam.following = ada"},
                  true};
  hideout.do_next_deed();
  hideout.follow(hideout.id_of(hideout.bo));
  EXPECT_THAT(Hideout::seen_by(hideout.sam), ElementsAre("thing"));
  EXPECT_EQ(hideout.sam.session.view().following(), 0);
  hideout.do_next_deed();
  EXPECT_THAT(Hideout::seen_by(hideout.sam), UnorderedElementsAre("thing", "bo"));
  EXPECT_EQ(hideout.sam.session.view().following(), hideout.id_of(hideout.bo));
  hideout.do_next_deed();
  EXPECT_THAT(Hideout::seen_by(hideout.sam), ElementsAre("ada"));
  EXPECT_EQ(hideout.sam.session.view().following(), hideout.id_of(hideout.ada));
}

TEST(ScriptVisibility, ReadsBackAndMistakesAreNamed) {
  const auto said_by = [](const std::string& act) {
    Stage stage{"return {on_join = function(room, p) local e = room:spawn('crate', 0, 0)\n" + act +
                " end}"};
    stage.join();
    return stage.said;
  };
  EXPECT_THAT(said_by(R"(print(e.visible_to, e.always_visible_to)
                         e.visible_to, e.always_visible_to = {p, p}, 'team'
                         print(#e.visible_to, e.visible_to[1] == p, e.always_visible_to)
                         e.always_visible_to = e.visible_to
                         e.visible_to = nil
                         print(e.visible_to, #e.always_visible_to))")
                  .printed,
              ElementsAre("all nil", "1 true team", "all 1"));
  const std::pair<std::string, const char*> cases[] = {
      {"e.visible_to = 'teem'", "did you mean 'team'"},
      {"e.visible_to = p", "or a list of players"},
      {"e.visible_to = {e}", "or a list of players"},
      {"e.always_visible_to = {[p] = true}", "always_visible_to must be"},
      {"e.visible_to = {} table.insert(e.visible_to, p)", "assign a whole new list"},
  };
  for (const auto& [act, problem] : cases) {
    EXPECT_THAT(said_by(act).failures, ElementsAre(AllOf(HasSubstr(":2: "), HasSubstr(problem))));
  }
}

}  // namespace
}  // namespace sidestep::server
