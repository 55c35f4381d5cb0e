#include "server/simulation/command_memory.hpp"
#include "tests/server/rooms/venue.hpp"

namespace sidestep::server {
namespace {

const std::string kCashier = R"(on_command = function(room, name, value)
  room.data.total = (room.data.total or 0) + (value or 0)
  if name == 'fail' then error('oops') end
  if name == 'function' then return print end
  if name == 'huge' then return ('x'):rep(70000) end
  if name == 'pay' then return {total = room.data.total} end
end)";

TEST(RoomCommands, AreAnsweredWithWhatTheHandlerReturnsOrWhyNot) {
  Venue venue{kCashier};
  venue.join();
  EXPECT_EQ(venue.command({"pay", "2"}), R"({"total":2})");
  EXPECT_EQ(venue.command({"pay", "2"}), R"({"total":4})");
  EXPECT_EQ(venue.command({.name = "other"}), "null");
  for (const char* name : {"fail", "function", "huge"}) {
    EXPECT_EQ(venue.command({.name = name}), "command_failed") << name;
  }
  venue.stop_and_verify();

  Venue deaf{""};
  deaf.join();
  EXPECT_EQ(deaf.command({"pay", "2", "key"}), "no_command_handler");
  deaf.rig->lobby.replace_worlds({std::make_shared<HostedWorld>(Venue::world_with(kCashier))});
  EXPECT_EQ(deaf.command({"pay", "2", "key"}), R"({"total":2})");
}

TEST(RoomCommands, WithAKeyRunOnceEvenTogetherOrAcrossARestart) {
  Venue venue{kCashier};
  venue.join();
  venue.start_command({"pay", "2", "a"});
  venue.start_command({"pay", "2", "a"});
  venue.start_command({"fail", "10", "b"});
  venue.rig->run(1);
  EXPECT_THAT(venue.answers,
              testing::ElementsAre(R"({"total":2})", R"({"total":2})", "command_failed"));
  for (const bool drains : {false, true}) {
    if (drains) venue.rig->stop();
    venue.restart();
    EXPECT_EQ(venue.command({"pay", "2", "a"}), R"({"total":2})");
    EXPECT_EQ(venue.command({"fail", "10", "b"}), "command_failed");
    EXPECT_EQ(venue.command({"pay", "3", "a"}), "idempotency_key_reused");
    EXPECT_EQ(venue.command({"other", "2", "a"}), "idempotency_key_reused");
    EXPECT_EQ(venue.command({.name = "pay"}), R"({"total":12})");
  }
  venue.stop_and_verify();
}

TEST(RoomCommands, OneThatIsNotAnsweredInTimeIsAnsweredOnceAndCanBeRepeated) {
  Venue venue{kCashier};
  venue.join();
  venue.start_command({"pay", "2", "a"});
  venue.rig->lobby.expire(venue.rig->now + std::chrono::seconds{10});
  venue.rig->run(2);
  EXPECT_THAT(venue.answers, testing::ElementsAre("room_unavailable"));
  EXPECT_EQ(venue.command({"pay", "2", "a"}), R"({"total":2})");
}

TEST(RoomCommands, ArePlayedAgainUnderTheLimitOnMessagesThatTheyRanUnder) {
  Venue venue{
      "on_command = function(room) room:broadcast('m', ('x'):rep(20000)) note(room, 'sent') end"};
  venue.settings.limits.message_bytes = 30'000;
  venue.restart();
  venue.join();
  EXPECT_EQ(venue.command({.name = "send"}), "null");
  venue.restart();
  venue.rig->run(1);
  EXPECT_EQ(venue.notes(), "sent");
  venue.stop_and_verify();
}

TEST(RoomCommands, OnlyTheLatestAreRemembered) {
  for (const auto& [answer_bytes, kept] : {std::pair{1U, 1024}, std::pair{60'000U, 17}}) {
    sim::Table host_data;
    const auto numbered = [](int count) { return Command{"pay", "", std::to_string(count)}; };
    for (int count = 0; count < 1100; ++count) {
      remember_command(host_data, numbered(count), std::string(answer_bytes, '1'));
    }
    EXPECT_TRUE(recall_command(host_data, numbered(1100 - kept)));
    EXPECT_FALSE(recall_command(host_data, numbered(1099 - kept)));
    EXPECT_LT(host_data.weight(), 2 * kMostCommandBytesRemembered);
  }
}

}  // namespace
}  // namespace sidestep::server
