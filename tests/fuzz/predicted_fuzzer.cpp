// A real server's packets, with a few bytes changed, to a client that runs a predicted script.
#include <fuzzer/FuzzedDataProvider.h>
#include <google/protobuf/stubs/logging.h>

#include "sim/characters/settings.hpp"
#include "tests/server/rig.hpp"

namespace sidestep::server {
namespace {

constexpr const char* kPredictedScript = R"(return {
  states = {dash = {track = 'action', cooldown = 0.2,
    begins = function(_, p) return p:presses('dodge') end,
    handle = function(_, p, s) if not s.x then return {x = p.x}, {velocity = {x = 300}} end end}},
  on_press = function(room, p)
    p.predicted.n = math.random(99) + (room.properties.n or 0)
    room:spawn('ball', p):walk(p.facing)
  end,
  movers = {ball = {on_bumped = function(room, b) room:broadcast('thud', b.x) b:despawn() end}}})";

HostedWorld predicted_world() {
  const config::WorldSettings settings = field_settings();
  sim::Game game = *host_world(settings, open_field(8, 8)).data.game;
  game.entity_kinds.push_back({"ball", {.size = {8, 8}, .speed = sim::Fixed::from_pixels(16)}});
  sim::CharacterSettings shooter = sim::default_settings(game.kind, {24, 24});
  shooter.shoot.enabled = true;
  shooter.shoot.projectile = "ball";
  game.entity_kinds[0].tuning = sim::tuning_of(shooter, 30);
  HostedWorld world = host_game(settings, std::move(game));
  give_script(world, {.file = "game.lua",
                      .text = "return {on_tick = function(room) room.properties.n = room.tick end}",
                      .predicted =
                          std::make_shared<ScriptSource>(ScriptSource{"p.lua", kPredictedScript})});
  return world;
}

void fuzz_predicted(FuzzedDataProvider input) {
  static const HostedWorld world = predicted_world();
  const google::protobuf::LogSilencer quiet;
  Rig rig{{world}, patient_settings()};
  Guest& guest = rig.dial(rig.reserve(), client::Transport::kWebSocket);
  guest.session.predict();
  guest.reads = false;
  guest.inputs_per_tick = 2;
  for (int tick = 0; tick < 40 && input.remaining_bytes() > 0; ++tick) {
    guest.input.buttons = input.ConsumeIntegral<std::uint16_t>();
    rig.run(1);
    for (const std::string& frame : guest.take_frames()) {
      std::vector<std::uint8_t> packet{frame.begin(), frame.end()};
      while (!packet.empty() && input.ConsumeIntegral<std::uint8_t>() > 200) {
        const auto at = input.ConsumeIntegralInRange<std::size_t>(0, packet.size() - 1);
        packet[at] ^= input.ConsumeIntegral<std::uint8_t>();
      }
      guest.session.read_packet(packet, rig.now);
    }
  }
}

}  // namespace
}  // namespace sidestep::server

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  sidestep::server::fuzz_predicted({data, size});
  return 0;
}
