#include "script/transfers.hpp"

#include "server/scripts/json.hpp"
#include "tests/server/scripts/stage.hpp"

namespace sidestep::server {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// A room that runs `join` as its player `p` joins, and has those other handlers.
struct TransferStage : Stage {
  explicit TransferStage(const std::string& join, const std::string& handlers = "")
      : Stage{"return {on_join = function(room, p) " + join + " end, " + handlers + "}"},
        player{Stage::join()} {}

  [[nodiscard]] std::string noted() const {
    const auto transfer = script::transfer_of(game.world().host_data(), player);
    return transfer ? to_exact_json(script::to_table(*transfer)) : "none";
  }

  sim::EntityId player;
};

constexpr const char* kTellsOfEnds = R"(
  on_transfer_refused = function(room, p, refusal)
    print(refusal.code, refusal.room, refusal.data, p.transferring, p:transfer{room = 'second'})
  end,
  on_leave = function(room, p) print('leave', p.transferring, p:transfer{room = 'late'}) end)";

TEST(PlayerTransfer, NotesTheFirstAndACopyOfItsData) {
  const TransferStage stage{R"(
    local data = {[7] = 1.0, bag = table.list()}
    print(p.transferring, p:transfer{world = 'cave', room = ('r'):rep(64), data = data})
    data.late = true
    print(p.transferring, p:transfer{world = 'other'}))"};
  EXPECT_THAT(stage.said.printed, ElementsAre("false true", "true false"));
  EXPECT_EQ(stage.noted(), R"({"data":{"[7]":1.0,"bag":[]},"room":")" + std::string(64, 'r') +
                               R"(","world":"cave"})");
  EXPECT_EQ(TransferStage{"p:transfer{room = 'b', data = false}"}.noted(),
            R"({"data":false,"room":"b"})");
}

TEST(PlayerTransfer, BadArgumentsAreErrorsThatNoteNothing) {
  const std::pair<const char*, const char*> cases[] = {
      {"p:transfer()", "table expected"},
      {"p:transfer('cave')", "table expected"},
      {"p:transfer{data = 1}", "needs a 'world' or a 'room'"},
      {"p:transfer{wrld = 'a'}", "did you mean 'world'"},
      {"p:transfer{world = 7}", "option 'world': expected a name"},
      {"p:transfer{world = ('w'):rep(257)}", "1 to 256 bytes"},
      {"p:transfer{room = ('r'):rep(65)}", "option 'room': expected a name of 1 to 64 bytes"},
      {"p:transfer{world = 'a', room = ''}", "1 to 64 bytes"},
      {"p:transfer{room = room}", "but got Room"},
      {R"(p:transfer{room = 'a\0'})", "no zero byte"},
      {R"(p:transfer{room = '\xff'})", "UTF-8"},
      {"p:transfer{room = 'a', data = {n = 0 / 0}}", "data.n is not a finite number"},
      {"p:transfer{room = 'a', data = {p}}", "data[1] is an entity"},
      {R"(p:transfer{room = 'a', data = '\0'})", "data has a zero byte"},
      {"p:transfer{room = 'a', data = print}", "data is a function"},
      {"local t = {} for _ = 1, 17 do t = {t} end p:transfer{room = 'a', data = t}", "is nested"},
      {"p:transfer{room = 'a', data = ('x'):rep(1e5)}", "limits.message_bytes"},
      {"p:transfer{room = 'a', data = ('x'):rep(5e6)}", "limits.message_bytes"},
      {"room:spawn('crate', 64, 0):transfer{room = 'a'}", "only a player has 'transfer'"},
      {"return room:spawn('crate', 64, 0).transferring", "only a player has 'transferring'"},
      {"p.transferring = true", "read-only"},
  };
  for (const auto& [code, problem] : cases) {
    const TransferStage stage{code};
    EXPECT_THAT(stage.said.failures, ElementsAre(HasSubstr(problem))) << code;
    EXPECT_FALSE(script::has_transfers(stage.game.world().host_data())) << code;
  }
}

TEST(PlayerTransfer, AQuestionCannotBeginOne) {
  const TransferStage stage{
      "p:jump_to(room:tile(3, 3))",
      "tiles = {gate = {may_enter = function(room, tile, p) p:transfer{room = 'a'} end}}"};
  EXPECT_THAT(stage.said.failures, testing::Contains(HasSubstr("a question may only read")));
  EXPECT_EQ(stage.noted(), "none");
}

TEST(PlayerTransfer, OneWhoIsKickedCannotBeginOne) {
  const TransferStage stage{"p:kick() print(p:transfer{room = 'a'})"};
  EXPECT_THAT(stage.said.printed, ElementsAre("false"));
  EXPECT_EQ(stage.noted(), "none");
}

TEST(PlayerTransfer, ARefusalGivesTheDataBackAndAllowsAnother) {
  TransferStage stage{"p:transfer{room = 'first', data = 5}", kTellsOfEnds};
  EXPECT_TRUE(stage.game.refuse_transfer(stage.player, {"room_full", "it is full"}));
  EXPECT_THAT(stage.said.printed, ElementsAre("room_full first 5 false true"));
  EXPECT_EQ(stage.noted(), R"({"room":"second"})");
}

TEST(PlayerTransfer, OnLeaveTellsAMoveFromALeaving) {
  TransferStage moved{"p:transfer{room = 'first', data = 5}", kTellsOfEnds};
  moved.game.leave(moved.player, {}, true);
  EXPECT_THAT(moved.said.printed, ElementsAre("leave true false"));
  EXPECT_EQ(moved.noted(), "none");

  TransferStage left{"p:transfer{room = 'first', data = 5}", kTellsOfEnds};
  left.game.leave(left.player);
  EXPECT_THAT(left.said.printed, ElementsAre("left first 5 false false", "leave false false"));
  EXPECT_EQ(left.noted(), "none");
  EXPECT_THAT(left.said.failures, IsEmpty());
}

TEST(PlayerTransfer, TheNoticeOfASpawnMayBeginOneButNotThatOfADespawn) {
  TransferStage stage{"", R"(
    tiles = {[''] = {
      on_entered = function(room, tile, p) print(p:transfer{room = 'a'}) end,
      on_exited = function(room, tile, p) print(p:transfer{room = 'b'}) end}})"};
  EXPECT_EQ(stage.noted(), R"({"room":"a"})");
  stage.game.leave(stage.player);
  EXPECT_THAT(stage.said.printed, ElementsAre("true", "false"));
  EXPECT_FALSE(script::has_transfers(stage.game.world().host_data()));
}

}  // namespace
}  // namespace sidestep::server
