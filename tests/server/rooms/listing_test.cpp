#include "config/files/unicode.hpp"
#include "tests/server/rooms/venue.hpp"

namespace sidestep::server {
namespace {

const std::string kStatusByCommand = R"(on_command = function(room, name, value)
  if value ~= nil then room[name] = value end
  return room[name]
end,)";

JoinRequest join_matching(const std::string& json, const std::string& room = "") {
  return {.room = room, .match = *from_json(json).table()};
}

TEST(RoomMatching, JoinsShareARoomOnlyIfItsMetadataHasTheirValues) {
  Venue venue{""};
  for (const auto& [match, room] : {
           std::pair{R"({"mode": "ctf", "size": 4, "maps": [1, 2]})", "field-1"},
           {R"({"mode": "duel"})", "field-2"},
           {R"({"size": 4.0})", "field-1"},
           {R"({"maps": [1.0, 2]})", "field-1"},
           {R"({"maps": [1]})", "field-3"},
           {R"({"size": "4"})", "field-4"},
           {R"({"mode": "duel", "size": 4})", "field-5"},
           {R"({})", "field-1"},
       }) {
    EXPECT_EQ(venue.ask(join_matching(match)), room) << match;
  }
  EXPECT_EQ(venue.ask(join_matching(R"({"mode": "duel"})", "field-2")), "field-2");
  EXPECT_EQ(venue.rig->try_join(join_matching(R"({"mode": "duel"})", "field-1")), "room_mismatch");
}

TEST(RoomMatching, FollowsWhatTheScriptMakesOfTheMetadata) {
  Venue venue{kStatusByCommand};
  venue.ask(join_matching(R"({"mode": "ctf"})"));
  EXPECT_EQ(venue.command({.name = "metadata"}), R"({"mode":"ctf"})");
  venue.command({"metadata", R"({"mode": "duel"})"});
  EXPECT_EQ(venue.ask(join_matching(R"({"mode": "duel"})")), "field-1");
  EXPECT_EQ(venue.ask(join_matching(R"({"mode": "ctf"})")), "field-2");
}

TEST(RoomMatching, WithoutCreateNoRoomOpens) {
  Venue venue{""};
  EXPECT_EQ(venue.rig->try_join({.room = "den", .create = false}), "unknown_room");
  EXPECT_EQ(venue.rig->try_join({.create = false}), "unknown_room");
  EXPECT_TRUE(venue.rig->lobby.rooms().empty());
  venue.ask({});
  EXPECT_EQ(venue.ask({.room = "field-1", .create = false}), "field-1");
  EXPECT_EQ(venue.ask({.create = false}), "field-1");
}

TEST(RoomStatusFields, ABadValueIsAnErrorAndChangesNothing) {
  Venue venue{kStatusByCommand};
  venue.ask(join_matching(R"({"mode": "ctf"})"));
  for (const Command& command :
       {Command{"locked", "1"}, Command{"listed", R"("no")"}, Command{"metadata", "3"},
        Command{"metadata", R"({"a": ")" + std::string(9000, 'a') + "\"}"}}) {
    const std::string before = venue.command({.name = command.name});
    EXPECT_EQ(venue.command(command), "command_failed") << command.name;
    EXPECT_EQ(venue.command({.name = command.name}), before);
  }
}

TEST(RoomStatusFields, MetadataIsWrittenFieldByFieldUpToItsLimit) {
  Venue venue{R"(on_command = function(room, name)
    local metadata = room.metadata
    if name == 'fill' then for at = 1, 1000 do metadata.rules[at] = at end end
    metadata.rules = {}
    room.locked = true
    metadata.rules.laps = 3
  end)"};
  venue.ask(join_matching(R"({"mode": "race"})"));
  venue.command({.name = "set"});
  EXPECT_EQ(to_json(venue.entry().status.metadata), R"({"mode":"race","rules":{"laps":3}})");
  EXPECT_THAT(log_of([&] { venue.command({.name = "fill"}); }),
              testing::HasSubstr("the metadata would pass 8192 bytes"));
  EXPECT_LE(venue.entry().status.metadata.weight(), script::kMostMetadataBytes);
  venue.stop_and_verify();
}

TEST(RoomStatusFields, ALockedRoomTakesOnlySpectatorsAndThoseWhoResume) {
  Venue venue{kStatusByCommand};
  const std::string resume = venue.join().resume;
  venue.command({"locked", "true"});
  EXPECT_EQ(venue.rig->try_join({.room = "field-1"}), "room_locked");
  EXPECT_EQ(venue.ask(Venue::watching("sam", "")), "field-1");
  EXPECT_EQ(venue.ask({.resume = resume}), "field-1");
  EXPECT_EQ(venue.ask({}), "field-2");
  venue.command({"locked", "false"});
  EXPECT_EQ(venue.ask({.room = "field-1"}), "field-1");
}

TEST(RoomStatusFields, ListedStartsAsTheSettingsHaveItAndIsThenTheScripts) {
  for (const bool named : {false, true}) {
    Venue venue{kStatusByCommand};
    venue.ask({.room = named ? "den" : ""});
    EXPECT_EQ(venue.entry().is_listed(), !named);
    EXPECT_EQ(venue.command({.name = "listed"}), named ? "false" : "true");
    const std::uint64_t revision = venue.rig->lobby.revision();
    venue.command({"listed", named ? "true" : "false"});
    EXPECT_EQ(venue.entry().is_listed(), named);
    EXPECT_GT(venue.rig->lobby.revision(), revision);
  }
}

TEST(RoomStatusFields, TheLobbyKnowsThemAsSoonAsARoomIsRecovered) {
  Venue venue{kStatusByCommand};
  venue.join();
  venue.command({"locked", "true"});
  venue.command({"listed", "false"});
  venue.command({"metadata", R"({"round": 3})"});
  venue.restart();
  EXPECT_EQ(venue.rig->try_join({.room = "field-1"}), "room_locked");
  EXPECT_FALSE(venue.entry().is_listed());
  EXPECT_EQ(to_json(venue.entry().status.metadata), R"({"round":3})");
  venue.stop_and_verify();
}

TEST(PrivateRooms, AreFoundOnlyByTheirCodesEvenAfterARecovery) {
  config::WorldSettings open = field_settings();
  open.list_named_rooms = true;
  Venue venue{kStatusByCommand, open};
  venue.join({.is_private = true});
  const std::string code = venue.entry().name;
  EXPECT_THAT(code, testing::MatchesRegex("[B-Z2-9]{8}"));
  EXPECT_EQ(venue.command({"listed", "true"}), "false");
  for (int start = 0; start < 2; ++start, venue.restart()) {
    EXPECT_FALSE(venue.entry().is_listed());
    EXPECT_NE(venue.ask({}), code);
    EXPECT_NE(venue.ask({.is_private = true}), code);
    EXPECT_EQ(venue.ask({.room = config::ascii_lower(code), .create = false}), code);
  }
}

TEST(PrivateRooms, ACodeThatHasGoneOpensNoRoom) {
  Venue venue{""};
  const std::string code = venue.ask({.is_private = true});
  venue.rig->lobby.close_room(venue.entry().id, {}, venue.rig->now);
  EXPECT_EQ(venue.rig->try_join({.room = code}), "unknown_room");
  EXPECT_EQ(venue.rig->try_join({.room = config::ascii_lower(code)}), "unknown_room");
}

}  // namespace
}  // namespace sidestep::server
