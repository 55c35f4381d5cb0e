#include "server/journal/room_codec.hpp"
#include "tests/server/rooms/venue.hpp"

namespace sidestep::server {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

const std::string kModerator = R"(
  on_message = function(room, player, name) note(room, name) end,
  on_chat = function(room, speaker, text)
    note(room, speaker.name .. ' ' .. text)
    if text == 'drop' then return false end
    if text == 'loud' then return 'LOUD' end
    if text == 'aside' then return text, {room:spectators()[1], speaker, speaker} end
    if text == 'nobody' then return nil, {} end
    if text == 'error' then error('oops') end
    if text == 'bad text' then return {} end
    if text == 'bad bytes' then return '\255 and more' end
    if text == 'bad list' then return text, speaker end
    if text == 'bad hearer' then return text, {speaker, 'bob'} end
  end)";

TEST(OnChat, DecidesWhatIsShownAndToWhom) {
  Venue venue{kModerator};
  Guest& ada = venue.join(Venue::as("ada"));
  const Guest& bob = venue.join(Venue::as("bob"));
  Guest& sam = venue.join(Venue::watching("sam"));
  venue.say_at_once(ada, {"hello", "drop", "loud", "aside", "nobody"});
  sam.say("loud");
  venue.rig->run(3);
  EXPECT_THAT(ada.chats(), ElementsAre("hello", "LOUD", "aside", "LOUD"));
  EXPECT_EQ(sam.chats(), ada.chats());
  EXPECT_THAT(bob.chats(), ElementsAre("hello", "LOUD", "LOUD"));
  EXPECT_EQ(bob.messages.back().chat().name(), "sam");
  EXPECT_EQ(venue.script_failures(), 0);
  venue.stop_and_verify();
}

TEST(OnChat, ALineIsDroppedIfTheHandlerFails) {
  Venue venue{kModerator};
  Guest& ada = venue.join(Venue::as("ada"));
  venue.say_at_once(ada, {"error", "bad text", "bad bytes", "bad list", "bad hearer"});
  venue.rig->run(3);
  EXPECT_THAT(ada.chats(), IsEmpty());
  EXPECT_EQ(venue.script_failures(), 5);
}

TEST(OnChat, IsRecoveredInOrderWithMessagesAndLastWords) {
  Venue venue{kModerator};
  Guest& sam = venue.join(Venue::watching("sam"));
  Guest& ada = venue.join(Venue::as("ada"));
  venue.say_at_once(ada, {"/one", "two", "/three"});
  venue.rig->run(2);
  venue.say_at_once(sam, {"bye"});
  venue.rig->router.lost(sam.connection, true, venue.rig->now);
  venue.rig->run(40);
  venue.restart();
  venue.rig->run(1);
  EXPECT_EQ(venue.notes(), "one, ada two, three, sam bye");
  venue.stop_and_verify();
}

TEST(OnChat, AReplayShowsWhatEverybodyHeardAndKeepsItsWatchersOutside) {
  Venue venue{kModerator};
  Guest& ada = venue.join(Venue::as("ada"));
  venue.join(Venue::watching("sam"));
  venue.rig->run(10);
  venue.say_at_once(ada, {"hello", "drop", "loud", "aside"});
  venue.rig->run(5);
  const sim::WorldState end = venue.rig->room_of(ada).world().save();
  venue.rig->stop();

  const auto file = std::make_shared<const JournalFile>(venue.file());
  HostedWorld world = from_stored(journal::parse<stored::World>(file->world()));
  world.recording = std::make_shared<Recording>(Recording{file, file->checkpoint_at(0)});
  Rig rig{{world}, patient_settings()};
  Guest& watcher = rig.join(client::Transport::kWebSocket);
  watcher.say("drop");
  rig.router.lost(rig.join(client::Transport::kWebSocket).connection, true, rig.now);
  rig.run(40);
  EXPECT_THAT(watcher.chats(), ElementsAre("drop", "hello", "LOUD", "The recording ends here."));
  EXPECT_EQ(rig.room_of(watcher).world().save(), end);
}

TEST(OnChat, AFloodOfLinesThatItMakesCostlyHarmsOnlyItsSender) {
  Venue venue{R"(on_chat = function(room, speaker, text)
    if text ~= 'flood' then return end
    room:broadcast('page', ('x'):rep(16000))
    return false
  end)"};
  Guest& reader = venue.rig->join(client::Transport::kUdp, Venue::as("ada"));
  Guest& flooder = venue.join(Venue::as("eve"));
  for (int second = 0; second < 8; ++second) {
    for (int line = 0; line < 25; ++line) venue.say_at_once(flooder, {"flood"});
    reader.say("hello");
    venue.rig->run(30);
  }
  venue.rig->run(30);
  EXPECT_EQ(reader.ending(), "");
  EXPECT_EQ(reader.chats().size(), 8);
  EXPECT_THAT(Venue::customs(reader).size(), testing::AllOf(testing::Gt(10), testing::Lt(150)));
}

TEST(OnChat, IsNotCalledInAWorldWithNoChat) {
  config::WorldSettings quiet = field_settings();
  quiet.chat = false;
  Venue venue{kModerator, quiet};
  Guest& ada = venue.join(Venue::as("ada"));
  ada.say("hello");
  venue.rig->run(3);
  EXPECT_THAT(ada.chats(), IsEmpty());
  EXPECT_THAT(ada.refusals(), ElementsAre("chat_off"));
  EXPECT_EQ(venue.notes(), "");
}

TEST(LuaSpectators, HaveFieldsAndGetTheirMessagesInOrder) {
  Venue venue{R"(on_spectate = function(room, one)
    room:broadcast('before')
    one:send('you', {one.type, one.name, one.user_id or 'none', one.is_player, one.alive,
      one.connected, one.team == nil, #room:spectators(), #room:players()})
    room:broadcast('after')
  end)"};
  const Guest& sam = venue.join({.profile = {.name = "sam", .spectator = true, .user_id = "u7"}});
  const Guest& sue = venue.join(Venue::watching("sue", ""));
  venue.rig->run(2);
  EXPECT_THAT(Venue::customs(sam),
              ElementsAre("before", R"(you ["spectator","sam","u7",false,true,true,true,1,0])",
                          "after", "before", "after"));
  EXPECT_EQ(Venue::customs(sue).at(1),
            R"(you ["spectator","sue","none",false,true,true,true,2,0])");
}

TEST(LuaSpectators, CanBeKeptInDataAcrossARecoveryAndKicked) {
  Venue venue{R"(
    on_spectate = function(room, one) room.data.one = one end,
    on_command = function(room, name)
      local one = room.data.one
      if name == 'kick' then return one:kick('shoo') end
      return one[name]
    end)"};
  const std::string resume = venue.join(Venue::watching("sam")).resume;
  venue.restart();
  EXPECT_EQ(venue.command({.name = "connected"}), "false");
  const Guest& sam = venue.join({.resume = resume});
  EXPECT_EQ(venue.command({.name = "connected"}), "true");
  venue.command({.name = "kick"});
  venue.rig->run(3);
  EXPECT_EQ(sam.ending(), "kicked");
  EXPECT_EQ(venue.command({.name = "alive"}), "false");
  EXPECT_EQ(venue.command({.name = "name"}), "command_failed");
  venue.stop_and_verify();
}

TEST(LuaSpectators, ThoseOfAJournalThatKeptNoEntriesGetThem) {
  Venue venue{"on_command = function(room) return room:spectators()[1].name end"};
  venue.join(Venue::as("ada"));
  venue.rig->stop();
  venue.file() = forged<stored::Checkpoint>(
      venue.file(), journal::RecordKind::kCheckpoint, [](stored::Checkpoint& checkpoint) {
        if (!checkpoint.last()) return;
        *checkpoint.add_seats() =
            to_stored(SavedSeat{{.id = PlayerId{9}, .name = "sam", .spectator = true}});
      });
  venue.restart();
  EXPECT_EQ(venue.command({.name = "who"}), R"("sam")");
}

}  // namespace
}  // namespace sidestep::server
