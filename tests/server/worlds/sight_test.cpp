// Line of sight on whole maps, for a player who plays, against the engine's own rays.
#include <gtest/gtest.h>

#include "client/bots/tactics.hpp"
#include "sim/queries/queries.hpp"
#include "tests/server/worlds/built_in.hpp"
#include "tests/sim/game_count.hpp"
#include "tests/support/paths.hpp"

namespace sidestep::server {
namespace {

/// With line of sight, a view of all that is near, and one more kind, which does nothing.
HostedWorld with_sight_posts(const HostedWorld& world) {
  config::WorldSettings settings = world.settings;
  settings.line_of_sight = true;
  settings.view = {4000, 4000};
  sim::Game game = *world.data.game;
  game.placements.clear();
  const sim::EntitySpec player = game.spec_of(sim::kPlayerKind);
  game.entity_kinds.push_back(
      {.name = "post", .spec = {.size = player.size, .solid = false, .depth = player.depth}});
  return host_game(settings, std::move(game));
}

/// Drops a player at random places, among posts that stand at random.
class SightSurvey {
 public:
  explicit SightSurvey(const HostedWorld& hosted)
      : rig_{{with_sight_posts(hosted)}, patient_settings()} {}

  void run(int seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    random_ = sim::Random{static_cast<std::uint64_t>(seed)};
    const sim::Box map = world_.map(player().position.level).bounds();
    world_.jump_to(player().id, free_place_in(map));
    const sim::Box near = sim::grown(player().box(), 12 * player().spec.size.width);
    const auto kind = static_cast<sim::EntityKindId>(world_.game().entity_kinds.size() - 1);
    std::vector<Post> posts(16);
    for (Post& post : posts)
      post.id = world_.spawn(world_.game().spec_of(kind), free_place_in(near));
    client::Tactics tactics{static_cast<std::uint32_t>(seed) * 7919};
    const std::uint32_t jumps = player().jumps;
    for (int tick = 1; tick <= 45 && player().jumps == jumps; ++tick) {
      guest_.input = tactics.next(guest_.session);
      rig_.run(1);
      for (Post& post : posts) look_at(post, tick);
    }
    for (const Post& post : posts) world_.despawn(post.id);
  }

  int appearances = 0;  ///< Times that a post came into the player's true sight.
  int late = 0;         ///< Those for which it was sent less than a sixth of a second before.
  int unseen = 0;       ///< Looks at a post that no ray reached.
  int hidden = 0;       ///< Those at which the client did not have it.

 private:
  struct Post {
    sim::EntityId id;
    int shown_ticks = 0;
    bool was_in_sight = true;
  };

  [[nodiscard]] const sim::Entity& player() const { return rig_.entity_of(guest_); }

  sim::Position free_place_in(const sim::Box& area) {
    const sim::EntitySpec& spec = player().spec;
    for (int tries = 0; tries < 1000; ++tries) {
      sim::Position place = sim::position_of(
          {random_.between(area.left, area.right), random_.between(area.top, area.bottom)},
          player().position.level);
      if (world_.hits_wall(sim::box_for(spec, place), place.level)) continue;
      place.elevation = world_.floor_under(spec, place);
      return place;
    }
    return player().position;
  }

  void look_at(Post& post, int tick) {
    const sim::Entity& target = *world_.find(post.id);
    const bool is_shown = guest_.session.view().find(wire_id(&target)) != nullptr;
    const bool is_in_sight = sim::in_sight(world_, player(), target, sim::kDefaultLayer);
    // The posts do not all fit the first snapshot.
    EXPECT_TRUE(is_shown || !is_in_sight || tick == 1)
        << "from " << player().box().left << ',' << player().box().top << " to "
        << target.box().left << ',' << target.box().top;
    if (is_in_sight && !post.was_in_sight && tick > 8) {
      ++appearances;
      late += post.shown_ticks < world_.game().tick_rate / 6 ? 1 : 0;
    }
    unseen += is_in_sight ? 0 : 1;
    hidden += is_shown ? 0 : 1;
    post.shown_ticks = is_shown ? post.shown_ticks + 1 : 0;
    post.was_in_sight = is_in_sight;
  }

  Rig rig_;
  Guest& guest_ = rig_.join(client::Transport::kWebSocket);
  sim::World& world_ = rig_.world_of(guest_);
  sim::Random random_{0};
};

void survey_sight(const HostedWorld& world) {
  SCOPED_TRACE(world.settings.map.string());
  SightSurvey survey{world};
  for (int seed = 1; seed <= sim::game_count(40); ++seed) survey.run(seed);
  EXPECT_GT(survey.appearances, 0);
  EXPECT_LE(survey.late, survey.appearances / 50);
  // The least is 7%, on a map of nothing but floating ledges.
  EXPECT_GT(survey.hidden, survey.unseen / 20);
  testing::Test::RecordProperty("hidden_percent", 100 * survey.hidden / std::max(survey.unseen, 1));
}

class SightInABuiltInWorld : public testing::TestWithParam<const char*> {};

TEST_P(SightInABuiltInWorld, ShowsInGoodTimeAllThatARayReachesAndHidesSomeOfTheRest) {
  survey_sight(built_in_world(GetParam()));
}
INSTANTIATE_TEST_SUITE_P(Worlds, SightInABuiltInWorld,
                         testing::Values("town", "caves", "towers", "keep"),
                         [](const auto& row) { return std::string{row.param}; });

TEST(SightOnOutsideMaps, ShowsInGoodTimeAllThatARayReachesAndHidesSomeOfTheRest) {
  if (!test::outside_data()) GTEST_SKIP() << "needs SIDESTEP_OUTSIDE_DATA";
  using enum sim::WorldKind;
  const std::pair<const char*, sim::WorldKind> maps[] = {
      {"phaser-blog/examples/post-1/assets/tilemaps/tuxemon-town.json", kTopDown},
      {"phaser-blog/examples/post-5/assets/tilemaps/level.json", kSideView},
      {"tg-map-depot/Ruins/PizzaOutpost/pizzatime.dmm", kTopDown},
      {"tmw/maps/007-2.tmx", kTopDown},
  };
  for (const auto& [map, kind] : maps) {
    survey_sight(
        load_world({.name = "map", .kind = kind, .map = *test::outside_data() / "maps" / map}, {}));
  }
}

}  // namespace
}  // namespace sidestep::server
