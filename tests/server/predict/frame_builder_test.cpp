// What a client is shown of levels, containers, properties and its own moves.
#include <gtest/gtest.h>

#include <set>

#include "tests/server/rig.hpp"
#include "tests/sim/predict/course.hpp"

namespace sidestep::server {
namespace {

class ARoomsFrame : public testing::Test {
 protected:
  /// Does something to the world, and lets the news arrive.
  void stage(const std::function<void(sim::World&)>& action) {
    action(rig.world_of(bob));
    rig.run(3);
  }

  sim::EntityId entity_of(const Guest& guest) const { return rig.entity_of(guest).id; }

  static std::multiset<std::uint32_t> kinds_seen(const Guest& guest) {
    std::multiset<std::uint32_t> kinds;
    for (const auto& entity : guest.session.view().slots()) {
      if (entity.id != 0) kinds.insert(entity.traits.kind);
    }
    return kinds;
  }

  Rig rig{{host_game(field_settings(),
                     test::course_of({{"@..>..", "....c.", "......"}, {"...", "..x"}}))}};
  Guest& ada = rig.join();
  Guest& bob = rig.join(client::Transport::kWebSocket);
};

using Kinds = std::multiset<std::uint32_t>;

TEST_F(ARoomsFrame, ShowsOnlyOnesOwnLevel) {
  EXPECT_EQ(kinds_seen(bob), (Kinds{0, 0, test::kCrate}));
  stage([&](sim::World& world) {
    world.jump_to(entity_of(ada), sim::position_of({0, 0}, 1));
    world.set_tile({1, 0}, 1, 1);
    world.set_tile({5, 2}, 1, 0);
  });
  EXPECT_EQ(kinds_seen(ada), (Kinds{0, test::kPost}));
  EXPECT_EQ(kinds_seen(bob), (Kinds{0, test::kCrate}));
  EXPECT_EQ(ada.session.view().level(), 1);
  EXPECT_TRUE(ada.session.map().kind_at({1, 0}).solid);
  EXPECT_FALSE(bob.session.map().kind_at({1, 0}).solid);
  EXPECT_TRUE(bob.session.map().kind_at({5, 2}).solid);

  stage([&](sim::World& world) { world.despawn(entity_of(ada)); });
  EXPECT_EQ(kinds_seen(ada), Kinds{test::kPost}) << "the camera stays where its entity was";
}

TEST_F(ARoomsFrame, ShowsContentsOnlyToThoseWhoShareTheirContainer) {
  sim::EntityId coin;
  stage([&](sim::World& world) {
    coin = world.spawn({.kind = test::kCoin, .at = sim::position_of({0, 0}, 1)});
    world.move_into(coin, entity_of(ada));
  });
  const std::uint32_t id = wire_id(rig.room_of(ada).world().find(coin));
  ASSERT_NE(ada.session.view().find(id), nullptr);
  EXPECT_EQ(ada.session.view().find(id)->traits.container, ada.session.self()->id);
  EXPECT_EQ(bob.session.view().find(id), nullptr);

  stage([&](sim::World& world) { world.move_into(entity_of(ada), entity_of(bob)); });
  EXPECT_EQ(kinds_seen(ada), (Kinds{0, 0, test::kCrate, test::kCoin}));
  EXPECT_EQ(kinds_seen(bob), kinds_seen(ada));
  EXPECT_EQ(ada.corner(), bob.corner());
}

TEST_F(ARoomsFrame, ShowsPropertiesAndShapeAsTheyChangeButNeverData) {
  sim::EntitySpec spec{.size = {9, 8},
                       .bound_offset = {3, -2},
                       .layers = 0,
                       .mask = 5,
                       .boxes = {{0, 0, 4, 8}, {4, 1, 9, 2}}};
  stage([&](sim::World& world) {
    world.edit_properties(entity_of(ada))->set("hp", 7);
    world.edit_properties(entity_of(ada))->set("hat", "red");
    world.edit_data(entity_of(ada))->set("secret", 1);
    ASSERT_TRUE(world.set_spec(entity_of(ada), spec));
  });
  stage([&](sim::World& world) { world.edit_properties(entity_of(ada))->set("hat", {}); });
  const protocol::EntityState& seen = *bob.session.view().find(ada.session.self()->id);
  EXPECT_EQ(seen.traits.properties.size(), 1);
  EXPECT_EQ(seen.traits.properties.get("hp"), sim::Value{7});
  EXPECT_EQ(seen.box(), rig.room_of(ada).world().find(entity_of(ada))->box());
  EXPECT_EQ(seen.traits.boxes, spec.boxes);
  EXPECT_EQ(seen.traits.bound_offset, spec.bound_offset);
  EXPECT_EQ(seen.traits.layers, 0);
  EXPECT_EQ(seen.traits.mask, 5);
}

TEST_F(ARoomsFrame, FitsTheLargestEntitiesThatAGameCanMake) {
  Guest& giant = rig.join(client::Transport::kUdp, {.profile = {.name = std::string(64, 'n')}});
  stage([&](sim::World& world) {
    sim::EntitySpec spec{.size = {200, 200}, .solid = false, .lips = sim::Lips::all(1 << 28)};
    for (int at = 150; at < 182; ++at) spec.boxes.push_back({at, at, at + 1, at + 1});
    for (const Guest& guest : rig.guests) ASSERT_TRUE(world.set_spec(entity_of(guest), spec));
  });
  for (char letter = 'a'; letter <= 'z'; ++letter) {
    giant.say(std::string(1000, letter));
    stage([&](sim::World& world) {
      for (const Guest& guest : rig.guests) {
        world.edit_properties(entity_of(guest))->set("a", std::string(244, letter));
      }
    });
  }
  rig.run(10);
  for (const Guest& guest : rig.guests) {
    EXPECT_EQ(guest.ending(), "");
    const protocol::EntityState& seen = *ada.session.view().find(guest.session.self()->id);
    EXPECT_EQ(seen.traits.properties.size(), 1);
    EXPECT_EQ(seen.traits.properties.get("a"), sim::Value{std::string(244, 'z')});
  }
}

TEST_F(ARoomsFrame, GivesMoveChainsOnlyToWhoeverAsks) {
  const auto chains = [](const Guest& guest) {
    std::vector<v1::MoveChain> found;
    for (const v1::ServerMessage& message : guest.messages) {
      if (message.has_move_chain()) found.push_back(message.move_chain());
    }
    return found;
  };
  const auto ask = [&](bool wanted) {
    v1::ClientMessage message;
    message.mutable_debug()->set_move_chains(wanted);
    ASSERT_EQ(ada.session.send(message), protocol::reliable::Status::kOk);
    rig.run(3);
  };
  stage([&](sim::World& world) {
    world.jump_to(entity_of(bob), sim::position_of({0, 70}));
    world.jump_to(entity_of(ada), sim::position_of({70, 4}));
  });
  ask(true);
  stage([&](sim::World& world) {
    world.slide(entity_of(bob), sim::pixels(5, 0));
    world.slide(entity_of(ada), sim::pixels(5, 0));
  });
  ask(false);
  stage([&](sim::World& world) { world.slide(entity_of(ada), sim::pixels(5, 0)); });

  EXPECT_TRUE(chains(bob).empty());
  ASSERT_EQ(chains(ada).size(), 1);
  const v1::MoveChain chain = chains(ada).front();
  ASSERT_EQ(chain.moves_size(), 2);
  EXPECT_EQ(chain.moves(0).entity(), ada.session.self()->id);
  EXPECT_EQ(chain.moves(0).outcome(), v1::MoveChain::Move::OUTCOME_CANCELLED);
  EXPECT_EQ(chain.moves(0).to_x(), 75);
  EXPECT_EQ(chain.moves(1).depth(), 2);
  EXPECT_EQ(chain.moves(1).from_x(), 73);
  EXPECT_EQ(chain.moves(1).moved(), 40);
}

TEST_F(ARoomsFrame, RefusesACustomMessageThatIsNamelessOrTooDeep) {
  v1::ClientMessage nameless;
  nameless.mutable_custom();
  v1::ClientMessage deep;
  deep.mutable_custom()->set_name("deep");
  v1::Value* value = deep.mutable_custom()->mutable_value();
  for (int depth = 0; depth < 17; ++depth) value = value->mutable_list()->add_items();
  ASSERT_EQ(ada.session.send(nameless), protocol::reliable::Status::kOk);
  ASSERT_EQ(bob.session.send(deep), protocol::reliable::Status::kOk);
  rig.run(5);
  for (const Guest& guest : rig.guests) {
    EXPECT_EQ(guest.refusals(), std::vector<std::string>{"malformed_packet"});
    EXPECT_EQ(guest.ending(), "");
  }
}

}  // namespace
}  // namespace sidestep::server
