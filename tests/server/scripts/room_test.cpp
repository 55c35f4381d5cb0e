#include "protocol/values/value_codec.hpp"
#include "tests/server/rig.hpp"
#include "tests/server/scripts/stage.hpp"

namespace sidestep::server {
namespace {

using testing::ElementsAre;

HostedWorld scripted_field(const std::string& script) {
  HostedWorld field = host_world(field_settings(), open_field(16, 16, sim::Point{100, 100}));
  field.script = std::make_shared<ScriptSource>(ScriptSource{"field.lua", script});
  return field;
}

TEST(ScriptedRoom, MessagesGoBothWaysAndEventsGoOut) {
  Rig rig{{scripted_field(R"(return {
    on_join = function(_, player) player:send('hello', player.id) end,
    on_message = function(room, player, name, value)
      room:broadcast(name, value + 1)
      room:emit('heard', player)
    end})")},
          {.limits = patient_limits()}};
  Lines events;
  rig.router.on_event = [&](const Event& event) {
    events.push_back(event.world + ' ' + event.name + ' ' + event.data);
  };
  Guest& first = rig.join(client::Transport::kUdp);
  Guest& second = rig.join(client::Transport::kWebSocket);
  v1::ClientMessage message;
  message.mutable_custom()->set_name("count");
  protocol::write_value(41, *message.mutable_custom()->mutable_value());
  ASSERT_EQ(second.session.send(message), protocol::reliable::Status::kOk);
  rig.run(10);
  EXPECT_THAT(first.customs(), ElementsAre("hello 1", "count 42"));
  EXPECT_THAT(second.customs(), ElementsAre("hello 2", "count 42"));
  EXPECT_THAT(events, ElementsAre("field heard 2"));
}

TEST(ScriptedRoom, APlayerWhoseJoinFailedPlaysThroughAReload) {
  Rig rig{{scripted_field("return {on_join = function() while true do end end}")},
          {.limits = patient_limits()}};
  Guest& guest = rig.join();
  EXPECT_EQ(rig.metrics.script_failures[script::Fault::kInstructions].value(), 1);
  for (const char* script : {"return {on_reload = function(room) room:broadcast('new') end}",
                             "return {tiles = {not_on_this_map = {}}}"}) {
    rig.lobby.replace_worlds({std::make_shared<HostedWorld>(scripted_field(script))});
    rig.run(5);
  }
  const int start = guest.corner().x;
  guest.input.stick_x = 127;
  rig.run(10);
  EXPECT_GT(guest.corner().x, start);
  EXPECT_THAT(guest.customs(), ElementsAre("new null"));
  EXPECT_EQ(rig.metrics.script_failures[script::Fault::kError].value(), 1);
}

}  // namespace
}  // namespace sidestep::server
