// Joins that come while a room is starting.
#include "tests/server/rooms/venue.hpp"

namespace sidestep::server {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

JoinRequest wanting_mode(JoinRequest request, const std::string& mode) {
  request.match.set("mode", mode);
  return request;
}

TEST(RoomOpening, NobodySlipsIntoARoomThatItsStartLocks) {
  Venue venue{"on_start = function(room) room.locked = true end"};
  for (const char* name : {"ada", "bob"}) venue.start_join(Venue::as(name, ""));
  for (const char* name : {"cy", "di"}) venue.start_join(Venue::as(name));
  venue.rig->run(3);
  EXPECT_THAT(venue.answers, UnorderedElementsAre("ada field-1", "bob field-2", "cy den",
                                                  HasSubstr("di room_locked")));
}

TEST(RoomOpening, ARoomIsListedOnlyAsItsStartLeavesIt) {
  for (const auto& [start, listed] :
       {std::pair{"room.listed = false", false}, std::pair{"room.metadata = {}", true}}) {
    Venue venue{std::string{"on_start = function(room) "} + start + " end"};
    venue.start_join(wanting_mode(Venue::as("ada", ""), "rude"));
    EXPECT_FALSE(venue.entry().is_listed());
    venue.rig->run(1);
    EXPECT_THAT(venue.answers, ElementsAre("ada field-1"));
    EXPECT_EQ(venue.entry().is_listed(), listed);
    EXPECT_EQ(venue.entry().status.metadata.empty(), listed);
  }
}

TEST(RoomOpening, OthersAreMatchedWithTheMetadataThatItsStartLeaves) {
  Venue venue{"on_start = function(room) room.metadata.mode = 'ctf' end"};
  venue.start_join(wanting_mode(Venue::as("ada"), "duel"));
  venue.start_join(wanting_mode(Venue::as("bob"), "duel"));
  venue.start_join(wanting_mode(Venue::as("cy"), "ctf"));
  venue.rig->run(2);
  EXPECT_THAT(venue.answers,
              UnorderedElementsAre("ada den", HasSubstr("bob room_mismatch"), "cy den"));
}

TEST(RoomOpening, ARoomThatIsDiscardedHasTurnedNobodyAway) {
  config::WorldSettings one = field_settings();
  one.max_players = 1;
  Venue venue{"may_join = function(room, r) return r.name ~= 'eve', 'no' end", one};
  venue.start_join(wanting_mode(Venue::as("eve"), "duel"));
  venue.start_join(wanting_mode(Venue::as("ada"), "ctf"));
  venue.start_join(Venue::as("bob"));
  venue.rig->run(3);
  EXPECT_THAT(venue.answers,
              UnorderedElementsAre("eve refused: no", "ada den", HasSubstr("bob room_full")));
  EXPECT_EQ(venue.rig->lobby.seats().size(), 1);
}

TEST(RoomOpening, OnlySoManyWaitForOneRoom) {
  config::WorldSettings two = field_settings();
  two.max_players = 2;
  Venue venue{"may_join = function() end", two};
  for (int count = 0; count < 67; ++count) venue.start_join(Venue::as("ada"));
  EXPECT_THAT(venue.answers, ElementsAre(HasSubstr("room_full")));
  venue.rig->run(2);
  EXPECT_EQ(venue.answers.size(), 67);
  EXPECT_EQ(std::ranges::count(venue.answers, "ada den"), 2);
}

TEST(RoomOpening, NobodyWaitsForAScriptThatHasNoSayInAdmission) {
  Venue venue{"on_start = function(room) room.data.round = 1 end"};
  for (const char* name : {"ada", "bob"}) venue.start_join(Venue::as(name));
  EXPECT_THAT(venue.answers, ElementsAre("ada den", "bob den"));
}

TEST(RoomOpening, AScriptKnowsWhetherMatchmakingSendsPeopleThere) {
  Venue venue{R"(on_start = function(room) note(room, tostring(room.named)) end,
    may_join = function(room) return false, room.data.notes end)"};
  EXPECT_EQ(venue.ask({}), "refused: false");
  EXPECT_EQ(venue.ask({.room = "den"}), "refused: true");
  EXPECT_EQ(venue.ask({.is_private = true}), "refused: true");
}

}  // namespace
}  // namespace sidestep::server
