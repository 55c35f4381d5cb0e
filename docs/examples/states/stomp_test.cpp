// Runs in a build of sim whose only change is the one that docs/characters.md describes.
#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "sim/predict/payloads.hpp"
#include "sim/predict/predictor.hpp"
#include "tests/sim/characters/yard.hpp"
#include "tests/support/paths.hpp"

namespace sidestep::test {
namespace {

constexpr sim::Intent kStomping{{0, 127}, sim::kAttackButton};

std::string text_of(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream{path}.rdbuf();
  return text.str();
}

/// The player is about to fall on a dummy.
Yard ambush() {
  Yard yard{ground_of(sim::WorldKind::kSideView, {"..", "..", "..", "..", "@d", "##"})};
  yard.world.jump_to(yard.player, sim::position_of({18, 0}));
  return yard;
}

TEST(Stomp, StrikesWhatIsBelowAndCannotBeHit) {
  Yard yard = ambush();
  yard.play(1, kStomping);
  EXPECT_EQ(yard.action(), "stomp");
  EXPECT_EQ(deal_hit(yard.world, {.target = yard.player, .damage = 5}), sim::HitOutcome::kDodged);
  yard.play_until("wield");
  EXPECT_EQ(yard.health(yard.dummy), 80);
  EXPECT_EQ(yard.hits.back().ability, "stomp");
}

TEST(Stomp, IsSentAndPredicted) {
  Yard yard = ambush();
  yard.play(2, kStomping);
  const sim::Entity& player = *yard.world.find(yard.player);
  std::string bytes;
  pack_own(yard.world, player, 0, bytes);
  const sim::Point corner{yard.box().left, yard.box().top};
  EXPECT_EQ(unpack_own(yard.world.game(), corner, bytes).value().character.action,
            sim::ActionState{sim::states::Stomp{2}});

  sim::Predictor predictor{{yard.world.game(), 30}};
  ASSERT_TRUE(predictor.reconcile(1, 1, 0, corner, bytes, 0));
  predictor.input(1, {}, 0);
  yard.play(1);
  EXPECT_EQ(predictor.pose(1, 0).value().predicted.y, player.position.y);
  EXPECT_EQ(sim::action_state_names()[predictor.pose(1, 0).value().appearance.action], "stomp");
}

TEST(Stomp, IsWhatTheManualShows) {
  const std::string manual = text_of(source_dir() / "docs/characters.md");
  const std::string example = text_of(source_dir() / "docs/examples/states/stomp.hpp");
  EXPECT_THAT(manual, testing::HasSubstr("```cpp\n" + example + "```\n"));

  // The manual's edit is the whole difference between the two lists.
  const std::string before = text_of(source_dir() / "sim/characters/states.hpp");
  const std::string after = text_of(OVERLAY_DIR "/sim/characters/states.hpp");
  const auto lines_only_in = [](const std::string& text, const std::string& other, char sign) {
    std::string only;
    std::istringstream lines{text};
    for (std::string line; std::getline(lines, line);) {
      if (other.find(line + '\n') == std::string::npos) only += sign + line + '\n';
    }
    return only;
  };
  const std::string edit = lines_only_in(before, after, '-') + lines_only_in(after, before, '+');
  EXPECT_THAT(manual, testing::HasSubstr("```diff\n" + edit + "```\n"));
}

}  // namespace
}  // namespace sidestep::test
