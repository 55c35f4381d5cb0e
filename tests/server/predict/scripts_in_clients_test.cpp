// What a client does with a predicted script, at 150 ms of round trip.
#include <gmock/gmock.h>

#include <set>

#include "config/settings/load_settings.hpp"
#include "sim/characters/settings.hpp"
#include "tests/server/journal/studio.hpp"
#include "tests/server/pilot.hpp"
#include "tests/server/predict/flat_player.hpp"
#include "tests/server/scripts/worlds/sets.hpp"
#include "tests/support/temp_dir.hpp"

namespace sidestep::server {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// 64 tiles square, with the player in the middle and a wall 11 tiles to their east. A "ball" goes
/// 8 pixels a tick.
HostedWorld predicted_field(const std::string& predicted, const std::string& script = "return {}",
                            bool shoots = true) {
  const auto map = open_field(64, 64, sim::Point{1024, 1024});
  for (int row = 0; row < 64; ++row) map->cells[row * 64 + 43] = 1;
  config::WorldSettings settings = field_settings();
  settings.view = {1024, 1024};
  sim::Game game = *host_world(settings, map).data.game;
  game.layer_names.emplace_back("air");
  sim::EntitySpec ball{.size = {8, 8}, .speed = sim::Fixed::from_pixels(8)};
  ball.layers = 2;
  ball.mask = sim::kDefaultLayer;
  game.entity_kinds.push_back({"ball", ball});
  game.entity_kinds.push_back({"shot", ball});
  sim::CharacterSettings shooter = sim::default_settings(game.kind, {24, 24});
  shooter.shoot.enabled = shoots;
  shooter.shoot.projectile = "shot";
  game.entity_kinds[0].tuning = sim::tuning_of(shooter, 30);
  HostedWorld world = host_game(settings, std::move(game));
  ScriptSource source{"game.lua", script};
  if (!predicted.empty()) {
    source.predicted = std::make_shared<ScriptSource>(ScriptSource{"predicted.lua", predicted});
  }
  give_script(world, std::move(source));
  return world;
}

struct FarPlayer {
  explicit FarPlayer(const HostedWorld& world,
                     const config::Settings& settings = patient_settings())
      : rig{{world}, settings} {
    player.play(40);
  }

  void press(std::uint32_t button) {
    player.play(1, 0, 0, button);
    player.play(1);
  }
  void reload(const HostedWorld& world) {
    rig.lobby.replace_worlds({std::make_shared<const HostedWorld>(world)});
    player.play(10);
  }
  [[nodiscard]] std::uint32_t state() const {
    return sidestep_client_script_state(player.client());
  }

  Rig rig;
  FlatPlayer player{rig, 150};
};

std::string sliding_by(int pixels) {
  return fmt::format("return {{on_press = function(_, player) player:slide(0, {}) end}}", pixels);
}

TEST(AnEffect, ReachesItsOwnClientAtOnceAndEverybodyOnce) {
  FarPlayer far{
      predicted_field(R"(return {on_press = function(room, player)
    player:send('own', math.random(1000)) player:broadcast('seen') room:broadcast('all') end})",
                      "return {on_press = function(_, player) player:send('own', 'server') end}")};
  const Guest& other = far.rig.join(client::Transport::kWebSocket);
  far.player.play(10);
  far.player.play(1, 0, 0, sim::kUseButton);
  const std::vector<std::string> at_once = far.player.messages;
  ASSERT_THAT(at_once, ElementsAre(testing::StartsWith("own "), "seen null", "all null"));
  far.player.play(90);
  EXPECT_THAT(far.player.messages,
              ElementsAre(at_once[0], at_once[1], at_once[2], "own \"server\""));
  std::multiset<std::string> heard;
  for (const v1::ServerMessage& message : other.messages) {
    if (message.has_custom()) heard.insert(message.custom().name());
    EXPECT_EQ(message.custom().predicted_tick(), 0);
  }
  EXPECT_THAT(heard, ElementsAre("all", "seen"));
}

/// How each of the player's spawns was drawn.
struct Flights {
  explicit Flights(FlatPlayer& player) {
    player.on_frame = [this, &player](const SidestepFrame& frame) {
      ++frames;
      for (const SidestepEntity& entity : std::span{frame.entities, frame.entity_count}) {
        if (entity.id == sidestep_client_view(player.client())->self_id) continue;
        EXPECT_NE(entity.provisional_id, 0) << "a double, in frame " << frames;
        by_id[entity.provisional_id].push_back({frames, entity.id, entity.x});
      }
    };
  }

  /// In every frame of its life, once, and never going back or further than `most_step`.
  void expect_smooth(double most_step) const {
    for (const auto& [provisional_id, flight] : by_id) {
      EXPECT_EQ(flight.front().id, provisional_id);
      EXPECT_LT(flight.back().id, 100) << "it has become the server's";
      for (std::size_t at = 1; at < flight.size(); ++at) {
        ASSERT_EQ(flight[at].frame, flight[at - 1].frame + 1);
        ASSERT_GE(flight[at].x, flight[at - 1].x) << "in frame " << at;
        ASSERT_LE(flight[at].x, flight[at - 1].x + most_step) << "in frame " << at;
      }
    }
  }

  struct Drawn {
    int frame;
    std::uint32_t id;
    double x;
  };
  int frames = 0;
  std::map<std::uint32_t, std::vector<Drawn>> by_id;
};

std::string throwing(const std::string& on_bumped) {
  return R"(return {
    on_press = function(room, player)
      for _ = 1, 2 do room:spawn('ball', player.x + 28, player.y + math.random(-90, 90)):walk('east') end
    end,
    movers = {ball = {on_bumped = function(room, ball) )" +
         on_bumped + " end}}}";
}

TEST(APredictedSpawn, ShowsAtOnceAndBecomesTheServersWithNoJumpOrDouble) {
  FarPlayer far{predicted_field(throwing("ball:despawn()"))};
  const Flights flights{far.player};
  far.player.play(1, 0, 0, sim::kUseButton);
  EXPECT_EQ(flights.by_id.size(), 2);
  far.player.play(1);
  for (int count = 0; count < 9; ++count) far.press(sim::kUseButton);
  far.player.play(120);
  EXPECT_EQ(flights.by_id.size(), 20);
  flights.expect_smooth(/*two frames' worth=*/4.1);
  for (const auto& [id, flight] : flights.by_id) EXPECT_NEAR(flight.back().x, 43 * 32 - 8, 16);
  EXPECT_THAT(far.player.script_problems, IsEmpty());
}

TEST(APredictedSpawn, ThatComesToRestIsHandedToTheSnapshots) {
  FarPlayer far{predicted_field(throwing("ball:stop_walking()"))};
  const Flights flights{far.player};
  far.press(sim::kUseButton);
  far.player.play(150);
  ASSERT_EQ(flights.by_id.size(), 2);
  flights.expect_smooth(4.1);
  EXPECT_EQ(flights.by_id.begin()->second.back().x, 43 * 32 - 8);
  EXPECT_EQ(flights.by_id.begin()->second.back().frame, flights.frames);
}

TEST(APredictedSpawn, ThatTheServerNeverMakesGoesAgain) {
  FarPlayer far{
      predicted_field("return {on_player_tick = function(room, p) if p:presses('use') and not "
                      "p.private.no then room:spawn('ball', p) end end}",
                      "return {on_press = function(_, player) player.private.no = true end}")};
  const Flights flights{far.player};
  far.press(sim::kUseButton);
  far.player.play(30);
  ASSERT_EQ(flights.by_id.size(), 1);
  EXPECT_LT(flights.by_id.begin()->second.size(), 4 * 10);
}

TEST(APredictedSpawn, StaysThePlayersOwnAndTakesTheServersProperties) {
  FarPlayer far{predicted_field(R"(return {
    on_press = function(room, p) room:spawn('shot', p, {properties = {slows = true}}) end,
    on_player_tick = function(room, p)
      local trap = room:entities('shot')[1]
      p.speed = trap and not trap.walking and trap.properties.slows and 30 or 120
    end})",
                                R"(return {on_tick = function(room)
      for _, trap in ipairs(room:entities('shot')) do trap.properties.slows = nil end end})")};
  far.player.play(60, 0, 1, sim::kUseButton);
  EXPECT_EQ(far.player.corrections.size(), 1);
  EXPECT_THAT(far.player.script_problems, IsEmpty());
}

// The server's shot flies ahead of the client's, so the two hit in different ticks.
TEST(ABuiltInShot, IsHeardToHitOnceHoweverNearTheWallIs) {
  for (int x = 1050; x < 1345; x += 7) {
    FarPlayer far{predicted_field(
        "return {movers = {shot = {on_bumped = function(r) r:broadcast('thud', r.tick) end}}}",
        fmt::format("return {{on_join = function(_, p) p:jump_to({}, p.y + 16, 'east') end}}", x))};
    far.player.on_frame = [](const SidestepFrame&) {};
    far.press(sim::kShootButton);
    far.player.play(60);
    EXPECT_THAT(far.player.messages, ElementsAre(testing::StartsWith("thud "))) << x;
  }
}

TEST(ABuiltInShot, ShowsBeforeTheServerHasItAndFliesOnWithNoJumpOrDouble) {
  FarPlayer far{predicted_field("")};
  const Flights flights{far.player};
  far.player.play(2, 1, 0);
  for (int count = 0; count < 3; ++count) {
    far.press(sim::kShootButton);
    far.player.play(60);
  }
  EXPECT_EQ(flights.by_id.size(), 3);
  const sim::Fixed speed = far.rig.world_of(far.player.guest).game().tuning_of(0)->shoot.speed;
  flights.expect_smooth(static_cast<double>(speed.floor() + 1) / 2);
  EXPECT_THAT(far.player.corrections, IsEmpty());
}

TEST(AKeyedDoor, OpensAtOnceForOneWhoHasTheKey) {
  for (const bool has_key : {false, true}) {
    const HostedWorld set = *set_of(sim::WorldKind::kSectors, "");
    sim::Game game = *set.data.game;
    game.entity_kinds[0].properties.set("blue_key", has_key);
    sim::SectorMap map = *game.levels[0].sectors;
    map.sectors[1].ceiling = map.sectors[1].floor;
    map.things[0].at = {64, -24};
    game.levels = {sim::sector_level("ground", std::make_shared<const sim::SectorMap>(map))};
    Rig rig{{host_game(field_settings(), game)}};
    Pilot pilot{rig, {.delay = 75ms}};
    for (int tick = 0; tick < 3; ++tick) pilot.fly({0, -127}, tick == 1 ? sim::kUseButton : 0U);
    const auto is_shut = [](const sim::World& world) {
      return world.sector({1, 0})->ceiling == world.sector({1, 0})->floor;
    };
    EXPECT_TRUE(is_shut(rig.world_of(pilot.guest)));
    EXPECT_EQ(is_shut(pilot.guest.session.predictor()->world()), !has_key);
    for (int tick = 0; tick < 10; ++tick) pilot.fly({});
    EXPECT_EQ(is_shut(rig.world_of(pilot.guest)), !has_key);
  }
}

TEST(AChangeOfState, IsAppliedAtItsOwnTickThoughItComesBeforeAnEarlierSnapshot) {
  Rig rig{
      {predicted_field(R"(return {on_player_tick = function(room, player)
    local age = room.tick - (room.properties.tick or 0)
    player.predicted.ages = ((player.predicted.ages or '') .. age):sub(-6) end})",
                       "return {on_tick = function(room) room.properties.tick = room.tick end}")},
      patient_settings()};
  Guest& guest = rig.dial(rig.reserve(), client::Transport::kWebSocket);
  guest.session.predict();
  rig.run(20);
  guest.reads = false;
  rig.run(4);
  guest.session.add_input({});
  guest.session.add_input({});
  // The changes of four ticks, and then the snapshot of only the first.
  v1::ServerPacket merged;
  for (const std::string& frame : guest.take_frames()) {
    v1::ServerPacket packet;
    ASSERT_TRUE(packet.ParseFromString(frame));
    if (!merged.compact_snapshot().empty()) packet.clear_compact_snapshot();
    merged.MergeFrom(packet);
  }
  const std::string bytes = merged.SerializeAsString();
  guest.session.read_packet(std::vector<std::uint8_t>{bytes.begin(), bytes.end()}, rig.now);
  const sim::World& predicted = guest.session.predictor()->world();
  ASSERT_EQ(predicted.ticks(), guest.session.view().tick() + 6);
  EXPECT_EQ(
      *sim::predicted_table(predicted, (*predicted.entities().begin()).id).get("ages").string(),
      "000012");
}

TEST(APlainWalker, WhoIsStunnedOrPutInAContainerIsNotCorrected) {
  for (const char* action : {"player:stun(0.5)", "player:move_into(room:entities('ball')[1])"}) {
    const HostedWorld world = predicted_field(
        fmt::format("return {{on_press = function(room, player) {} end}}", action),
        "return {on_start = function(room) room:spawn('ball', 900, 900) end}", /*shoots=*/false);
    FarPlayer far{world};
    far.player.play(10, 1, 0);
    far.player.play(40, 1, 0, sim::kUseButton);
    EXPECT_THAT(far.player.corrections, IsEmpty()) << action;
    EXPECT_THAT(far.player.script_problems, IsEmpty()) << action;
  }
}

TEST(AWrongPrediction, SaysWhichFieldDiffered) {
  FarPlayer far{
      predicted_field("", "return {on_press = function(_, player) player.speed = 60 end}")};
  far.player.play(20, 1, 0, sim::kUseButton);
  EXPECT_THAT(far.player.corrections,
              ElementsAre(testing::EndsWith(
                  " speed: predicted 120, server 60; x: predicted 1016, server 1014; "
                  "velocity.x: predicted 120, server 60")));
}

TEST(AReload, SwapsTheScriptAndTheNamesOfStatesInTheClient) {
  FarPlayer far{predicted_field("")};
  const auto added_state = [&] {
    const auto count = static_cast<std::uint32_t>(sim::action_state_names().size());
    return std::string{
        sidestep_client_state_name(far.player.client(), SIDESTEP_TRACK_ACTION, count)};
  };
  for (const int pixels : {20, -50}) {
    far.reload(predicted_field(sliding_by(pixels)));
    EXPECT_EQ(far.state(), SIDESTEP_SCRIPT_RUNNING);
    far.press(sim::kUseButton);
    far.player.play(10);
  }
  far.reload(predicted_field("return {states = {spin = {track = 'action', handle = print}}}"));
  EXPECT_EQ(added_state(), "spin");
  far.reload(predicted_field(""));
  far.press(sim::kUseButton);
  far.player.play(10);
  EXPECT_EQ(far.state(), SIDESTEP_SCRIPT_NONE);
  EXPECT_EQ(added_state(), "");
  EXPECT_EQ(sidestep_client_view(far.player.client())->entities[0].y, 1012 + 20 - 50);
  EXPECT_THAT(far.player.corrections, IsEmpty());
}

TEST(AScriptThatFailsInAClient, IsReportedWithItsLineAndPlayGoesOn) {
  // Only the server has the ball, which is far off.
  FarPlayer far{predicted_field(
      "return {on_press = function(room, player)\nplayer:slide(0, room:entities('ball')[1].y) end}",
      "return {on_start = function(room) room:spawn('ball', 0, 30) end}")};
  far.press(sim::kUseButton);
  far.player.play(20);
  EXPECT_THAT(far.player.script_problems,
              ElementsAre(testing::StartsWith("predicted.lua:2: in on_press")));
  EXPECT_THAT(far.player.corrections, ElementsAre(HasSubstr("y: predicted 1012, server 1042")));
  EXPECT_EQ(far.state(), SIDESTEP_SCRIPT_RUNNING);
}

TEST(AScriptThatRunsLongInAClient, RestsWhilePlayGoesOnWithCorrections) {
  for (const auto& [work, limit, problem] :
       {std::tuple{"for _ = 1, 400000 do end", 1'000'000, "ran too long"},
        std::tuple{"while #room:entities('ball') == 0 do end", 5'000, "script_instructions"}}) {
    config::Settings settings = patient_settings();
    settings.limits.script.instructions = limit;
    FarPlayer far{
        predicted_field(
            fmt::format(R"(return {{on_press = function(_, player) player:slide(0, 10) end,
          on_player_tick = function(room, player) if player:holds('sit') then {} end end}})",
                        work),
            "return {on_start = function(room) room:spawn('ball', 0, 0) end}"),
        settings};
    far.player.play(6, 0, 0, sim::kSitButton);
    far.player.play(20);
    EXPECT_EQ(far.state(), SIDESTEP_SCRIPT_STOPPED);
    EXPECT_THAT(far.player.script_problems, ElementsAre(HasSubstr(problem)));
    for (const int ticks : {300, 20}) {
      far.player.corrections.clear();
      far.press(sim::kUseButton);
      far.player.play(ticks);
      EXPECT_EQ(far.player.corrections.size(), ticks == 300 ? 1 : 0);
      EXPECT_EQ(far.state(), SIDESTEP_SCRIPT_RUNNING);
    }
  }
}

TEST(APredictedScript, IsKeptInTheJournalWithItsRoom) {
  Studio studio{patient_settings(), predicted_field(throwing("ball:despawn()"))};
  Guest& guest = studio.join();
  for (int tick = 0; tick < 90; ++tick) {
    guest.input.buttons = tick % 10 == 0 ? sim::kUseButton : 0U;
    studio.rig->run(1);
  }
  const std::uint64_t spawned = studio.rig->world_of(guest).save().spawned;
  EXPECT_GT(spawned, 10);
  EXPECT_TRUE(studio.rig->stop());
  studio.expect_all_verified();
}

/// Whatever is secret has "secret" in it, and what is public has "open".
struct AGameWithSecrets : testing::Test {
  AGameWithSecrets() {
    folder.write(
        "map.tmx",
        R"(<map orientation="orthogonal" width="3" height="1" tilewidth="32" tileheight="32">
      <tileset firstgid="1" name="t" tilewidth="32" tileheight="32" tilecount="1" columns="1">
      <tile id="0" type="rug"><properties><property name="trap" value="secret tile"/>
      <property name="properties.look" value="open tile"/></properties></tile></tileset>
      <layer name="l" width="3" height="1"><data encoding="csv">1,1,1</data></layer>
      <objectgroup><object id="1" type="chest" x="70" y="4" width="8" height="8"><properties>
      <property name="loot" value="secret object"/></properties></object></objectgroup></map>)");
    folder.write("game.toml", R"([worlds.vault]
      map = "map.tmx"
      script = "secret_name.lua"
      predicted_script = "predicted.lua"
      kinds.chest = {solid = false, data.code = "secret kind", properties.look = "open kind"}
      player.data.code = "secret player")");
    folder.write("secret_name.lua", R"(local codes = require("secret_codes") -- secret comment
      return {timers = {secret_timer = function(room, data) room.data.timed = data end},
        on_tick = function(room)
          room.data.code = codes.door .. room.tick
          for _, each in ipairs(room:entities()) do each.data.code = "secret data" .. room.tick end
          if room.tick % 9 == 0 then room:after(9, "secret_timer", "secret timer") error("secret error") end
        end})");
    folder.write("secret_codes.json", R"({"door": "secret module"})");
    folder.write("tuning.toml", "look = 'open module'");
    folder.write("predicted.lua", R"(local tuning = require("tuning") -- open comment
      return {on_player_tick = function(room, player)
        player.predicted.look, player.predicted.n = tuning.look, math.random(9)
        player:send("saw", room:spawn("chest", player).properties.look)
      end})");
  }

  [[nodiscard]] HostedWorld load() const {
    const std::string file = (folder.path() / "game.toml").string();
    return load_world(config::load_settings({.config = file}, {}).worlds.front(),
                      patient_settings().limits);
  }

  [[nodiscard]] std::string fault_with(const std::string& predicted) const {
    folder.write("predicted.lua", predicted);
    try {
      std::ignore = load();
    } catch (const config::Error& error) {
      return error.what();
    }
    return "it loaded";
  }

  test::TempDir folder;
};

TEST_F(AGameWithSecrets, SendsNoByteOfItsScriptOrItsData) {
  const HostedWorld world = load();
  Rig rig{{world}, patient_settings()};
  std::map<const Guest*, std::string> sent;
  for (const auto transport : {client::Transport::kUdp, client::Transport::kWebSocket}) {
    for (const bool spectator : {false, true}) {
      Guest& guest =
          rig.dial(rig.reserve({.room = "vault", .profile = {.spectator = spectator}}), transport);
      guest.session.predict();
      guest.session.keep_plain();  // In compact snapshots, text would not be found.
      guest.wiretap = [&bytes = sent[&guest]](std::string_view packet) { bytes += packet; };
    }
  }
  EXPECT_THAT(log_of([&] { rig.run(20); }), HasSubstr("secret error"));
  folder.write("predicted.lua", "return {} -- open reload");
  rig.lobby.replace_worlds({std::make_shared<const HostedWorld>(load())});
  std::ignore = log_of([&] { rig.run(20); });
  for (const auto& [guest, packets] : sent) {
    const std::string bytes = world.encoded + packets;
    EXPECT_EQ(bytes.find("secret"), std::string::npos);
    EXPECT_EQ(bytes.find(folder.path().string()), std::string::npos);
    for (const char* open :
         {"open tile", "open kind", "open module", "open comment", "open reload"}) {
      EXPECT_NE(bytes.find(open), std::string::npos) << open;
    }
    EXPECT_EQ(guest->session.script_status().problem, "");
  }
}

TEST_F(AGameWithSecrets, RefusesAPredictedScriptThatWouldGiveThemAwayOrCannotBeSent) {
  folder.write("secret_name.lua", "return {tiles = {}}");
  EXPECT_THAT(fault_with("return {tiles = {}}"), HasSubstr("it is the world's `script` too"));
  EXPECT_THAT(fault_with("return require('secret_name')"),
              HasSubstr("it requires secret_name.lua"));
  EXPECT_THAT(fault_with("return {} --" + std::string(1 << 20, 'x')),
              HasSubstr("may take 1048576"));
  folder.write("deep.json", std::string(16, '[') + std::string(16, ']'));
  EXPECT_THAT(fault_with("require('deep') return {}"), HasSubstr("deep.json nests 16 deep"));
}

TEST_F(AGameWithSecrets, SendsALongScriptWholeOverABadLink) {
  folder.write("secret_name.lua", "return {}");
  folder.write("deep.json", std::string(15, '[') + "7" + std::string(15, ']'));
  folder.write("predicted.lua", "local n = require('deep') for _ = 1, 15 do n = n[1] end --" +
                                    std::string(200'000, 'x') +
                                    "\nreturn {on_press = function(_, p) p:send('n', n) end}");
  Rig rig{{load()}, patient_settings()};
  Pilot pilot{rig, test::kBadLink};
  for (int tick = 0; tick < 900; ++tick) pilot.fly({});
  pilot.guest.session.add_input({.buttons = sim::kUseButton});
  const std::vector<v1::ServerMessage> at_once = pilot.guest.session.take_messages();
  ASSERT_EQ(at_once.size(), 1) << pilot.guest.session.script_status().problem;
  EXPECT_EQ(at_once[0].custom().value().integer(), 7);
}

}  // namespace
}  // namespace sidestep::server
