#include "client/core/scripts/effect_ledger.hpp"

#include <gmock/gmock.h>

namespace sidestep::client {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// Each effect is a "sound", whose value and message are one word. Input 10 is applied in tick 110,
/// and has sent "bang".
struct AnEffect : testing::Test {
  AnEffect() {
    ledger.rewind(105, 5);
    EXPECT_THAT(play(10, {"bang"}, /*is_new_input=*/true), ElementsAre("bang"));
  }

  static Effect sound(const std::string& word) {
    return {"sound", std::hash<std::string>{}(word), word};
  }

  std::vector<std::string> play(std::uint32_t sequence, const std::vector<std::string>& words,
                                bool is_new_input = false) {
    for (const std::string& word : words) ledger.add_predicted(sound(word), sequence, is_new_input);
    return ledger.take_news();
  }

  std::string echo(const std::string& word, std::uint32_t tick) {
    return ledger.add_echo(sound(word), tick).value_or("");
  }

  EffectLedger ledger{30};
};

TEST_F(AnEffect, IsNotRepeatedByAReplayEvenAtAnotherInputOrWithAnotherValue) {
  ledger.rewind(106, 6);
  EXPECT_THAT(play(12, {"bang", "bang"}), ElementsAre("bang")) << "only the second";
  ledger.rewind(107, 7);
  EXPECT_THAT(play(11, {"bang", "boom"}), IsEmpty());
}

TEST_F(AnEffect, IsNotTakenForAnotherOfItsNameThatAReplayAdds) {
  ledger.rewind(106, 6);
  EXPECT_THAT(play(10, {"splash", "bang"}), ElementsAre("splash"));
}

TEST_F(AnEffect, SwallowsOneEcho) {
  EXPECT_EQ(echo("bang", 110), "");
  EXPECT_EQ(echo("bang", 110), "bang");
}

TEST_F(AnEffect, SwallowsAnEchoWithAnotherValueOnlyUntilItsOwnComes) {
  EXPECT_EQ(echo("splash", 109), "");
  ledger.rewind(109, 9);
  EXPECT_THAT(play(10, {"bang"}), IsEmpty());
  EXPECT_EQ(echo("bang", 110), "splash");
}

TEST_F(AnEffect, IsNotRepeatedWhenItsEchoOvertakesItsSnapshot) {
  EXPECT_EQ(echo("bang", 110), "");
  EXPECT_EQ(echo("unforeseen", 110), "unforeseen");
  ledger.rewind(108, 8);
  EXPECT_THAT(play(10, {"bang", "unforeseen"}), IsEmpty());
  ledger.rewind(110, 10);
  EXPECT_THAT(play(11, {"bang"}), ElementsAre("bang"));
}

TEST_F(AnEffect, IsNotRepeatedWhenTheServerHadItEarlier) {
  EXPECT_EQ(echo("bang", 106), "");
  ledger.rewind(106, 6);
  EXPECT_THAT(play(10, {"bang"}), IsEmpty());
}

TEST_F(AnEffect, WaitsForAnEchoThatIsLate) {
  ledger.rewind(140, 40);
  EXPECT_EQ(echo("bang", 110), "");
}

TEST_F(AnEffect, WhoseEchoNeverComesHidesNoLaterOne) {
  ledger.rewind(112, 12);
  EXPECT_THAT(play(14, {"bang"}, /*is_new_input=*/true), ElementsAre("bang"));
  ledger.rewind(140, 40);
  EXPECT_EQ(echo("bang", 141), "bang");
}

}  // namespace
}  // namespace sidestep::client
