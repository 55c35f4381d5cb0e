// A real client core draws a strafing target across a slow link, and fires at what it drew.
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "client/core/sidestep_core.h"
#include "sim/characters/controls.hpp"
#include "tests/server/rig.hpp"

namespace sidestep::server {
namespace {

using std::chrono::milliseconds;

constexpr int kShotsAtStrafer = 30;
constexpr std::uint32_t kRifleButton = 1U << 10;

/// Each hit takes 1 of the target's health.
std::string rifle_script(const std::string& options) {
  return R"(return {on_press = function(room, player, button)
    if button ~= 11 then return end
    room.data.fired_from = player.y
    local angle = math.rad(player.input.aim)
    local far = {x = player.x + 12 + 600 * math.cos(angle), y = player.y + 12 + 600 * math.sin(angle)}
    local thing = room:cast_ray(player, far, )" +
         options + R"()
    if thing and thing.kind == "player" then thing.health = thing.health - 1 end
  end})";
}

const std::string kCompensatedRifle = rifle_script("{as_seen_by = player}");

/// Players are 24 pixels wide, and run 8 a tick. Their own shots cross the range in a tick.
HostedWorld rifle_range(const std::string& script, std::optional<sim::Ticks> lag_limit,
                        bool shoots) {
  config::WorldSettings settings = field_settings();
  settings.view = {1600, 1600};
  settings.player.speed = 240;
  sim::Game game = *host_world(settings, open_field(64, 64)).data.game;
  sim::Tuning& tuning = game.entity_kinds[sim::kPlayerKind].tuning.value();
  tuning.lag_limit = lag_limit.value_or(tuning.lag_limit);
  tuning.shoot = {.enabled = shoots,
                  .stages = {.action = 1},
                  .blow = {1},
                  .pace = sim::kWholeShare,
                  .speed = sim::Fixed::from_pixels(400),
                  .flight_time = 2,
                  .projectile = "bullet"};
  game.entity_kinds.push_back({"bullet", {.size = {4, 4}, .layers = 0}});
  return with_script(host_game(settings, std::move(game)), script);
}

/// One direction of a TCP connection: what is late holds up all behind it.
class OrderedLink {
 public:
  OrderedLink(const test::LinkConditions& conditions, std::uint64_t seed)
      : conditions_{conditions}, random_{seed} {}

  void send(std::string frame, Time now) {
    const milliseconds late{random_.between(0, static_cast<int>(conditions_.jitter.count()))};
    frames_.emplace_back(now + conditions_.delay + late, std::move(frame));
  }

  void deliver(Time now, const std::function<void(const std::string&)>& take) {
    for (; !frames_.empty() && frames_.front().first <= now; frames_.pop_front()) {
      take(frames_.front().second);
    }
  }

 private:
  test::LinkConditions conditions_;
  sim::Random random_;
  std::deque<std::pair<Time, std::string>> frames_;
};

struct RifleTrial {
  test::LinkConditions link;
  std::string script = kCompensatedRifle;
  std::optional<sim::Ticks> lag_limit;
  std::uint32_t button = kRifleButton;
  bool shooter_strafes = false;
  std::uint64_t seed = 1;
};

/// The shooter runs the core as the web client does, and draws 60 frames a second.
class RifleMatch {
 public:
  explicit RifleMatch(const RifleTrial& trial)
      : trial_{trial},
        rig{{rifle_range(trial.script, trial.lag_limit, trial.button == sim::kShootButton)},
            patient_settings()} {
    const Grant grant = rig.reserve();
    const std::string& world = grant.seat->room->world->encoded;
    core_.reset(sidestep_client_new(bytes_in(world), size_of(world), SIDESTEP_OPTION_PREDICT));
    seat_ = &rig.dial(grant, client::Transport::kWebSocket);
    seat_->reads = seat_->writes = false;
    rig.run(2);
    for (const sim::Entity& entity : world_now().entities()) {
      const bool is_target = entity.id == rig.entity_of(target_).id;
      world_now().jump_to(entity.id, sim::position_of({is_target ? 1000 : 700, 1000}));
    }
  }

  /// Gives how many of the shots hit.
  int play() {
    for (int tick = 0; tick < 90; ++tick) play_tick(false);
    for (int tick = 0; tick < kShotsAtStrafer * 17; ++tick) {
      play_tick(tick % 17 == 0);
      if (tick % 17 != 16) continue;
      const std::int64_t* from = world_now().room_data().get("fired_from").integer();
      from_where_predicted += from != nullptr && *from == predicted_y_ ? 1 : 0;
    }
    return 100 - sim::appearance_of(world_now(), rig.entity_of(target_).id).health;
  }

 private:
  static const std::uint8_t* bytes_in(const std::string& text) {
    return reinterpret_cast<const std::uint8_t*>(text.data());
  }
  static std::uint32_t size_of(const std::string& text) {
    return static_cast<std::uint32_t>(text.size());
  }
  sim::World& world_now() { return rig.world_of(target_); }

  void play_tick(bool fires) {
    constexpr int kParts = 16;
    ++ticks_;
    target_.input.stick_y = (ticks_ + 20) / 40 % 2 == 0 ? 127 : -127;
    for (std::string& frame : seat_->take_frames()) down_.send(std::move(frame), rig.now);
    for (int part = 1; part <= kParts; ++part) {
      const Time now = rig.now + std::chrono::microseconds{33'333} * part / kParts;
      const double now_ms =
          std::chrono::duration<double, std::milli>{now.time_since_epoch()}.count();
      down_.deliver(now, [&](const std::string& frame) {
        sidestep_client_receive(core_.get(), bytes_in(frame), size_of(frame), now_ms);
      });
      if (part % 8 == 3) draw(now_ms, fires && part == 3);
      while (const SidestepPacket* packet = sidestep_client_next_packet(core_.get(), now_ms)) {
        up_.send({reinterpret_cast<const char*>(packet->data), packet->size}, now);
      }
      up_.deliver(now, [&](const std::string& frame) { rig.inject(*seat_, frame); });
    }
    rig.run(1);
  }

  void draw(double now_ms, bool fires) {
    const SidestepFrame& frame = *sidestep_client_frame(core_.get(), now_ms);
    double aim = 0;
    for (const SidestepEntity& entity : std::span{frame.entities, frame.entity_count}) {
      if (entity.id != target_.session.self_id()) continue;
      aim = std::atan2(entity.y - frame.predicted_y, entity.x - frame.predicted_x);
    }
    if (fires) predicted_y_ = std::llround(frame.predicted_y);
    const double stick = ticks_ / 25 % 2 == 0 ? 1 : -1;
    sidestep_client_set_input(core_.get(), 0, trial_.shooter_strafes ? stick : 0,
                              fires ? trial_.button : 0, aim, now_ms);
  }

  RifleTrial trial_;

 public:
  Rig rig;
  int from_where_predicted = 0;

 private:
  Guest& target_ = rig.join(client::Transport::kWebSocket);
  Guest* seat_ = nullptr;
  std::unique_ptr<SidestepClient, void (*)(SidestepClient*)> core_{nullptr, sidestep_client_delete};
  OrderedLink up_{trial_.link, trial_.seed};
  OrderedLink down_{trial_.link, ~trial_.seed};
  int ticks_ = 0;
  std::int64_t predicted_y_ = 0;
};

constexpr test::LinkConditions kRoundTripOf120{.delay = milliseconds{60}};
constexpr test::LinkConditions kJitteryRoundTripOf120{.delay = milliseconds{60},
                                                      .jitter = milliseconds{40}};
constexpr test::LinkConditions kJittery120EachWay{.delay = milliseconds{120},
                                                  .jitter = milliseconds{40}};

TEST(ARifleAt120Ms, HitsAStrafingTargetAtItsDrawnCentre30TimesIn30) {
  RifleMatch match{{kRoundTripOf120}};
  EXPECT_EQ(match.play(), kShotsAtStrafer);
  EXPECT_EQ(match.rig.metrics.stale_claims.value(), 0);
}

TEST(ARifleAt120Ms, MostlyMissesWithoutTheOption) {
  EXPECT_LE(RifleMatch({kRoundTripOf120, rifle_script("{}")}).play(), kShotsAtStrafer / 5);
}

TEST(ARifleAt120Ms, FiresFromWhereARunningShooterPredictedItself) {
  RifleMatch match{{.link = kRoundTripOf120, .shooter_strafes = true}};
  EXPECT_EQ(match.play(), kShotsAtStrafer);
  EXPECT_EQ(match.from_where_predicted, kShotsAtStrafer);
}

TEST(ARifleAt120Ms, StaysWithinTheDefaultLimitOnAJitteryLink) {
  for (const test::LinkConditions& link : {kJitteryRoundTripOf120, kJittery120EachWay}) {
    for (std::uint64_t seed = 1; seed <= 2; ++seed) {
      RifleMatch match{{.link = link, .seed = seed}};
      EXPECT_EQ(match.play(), kShotsAtStrafer) << link.delay.count() << " ms with seed " << seed;
      EXPECT_EQ(match.rig.metrics.stale_claims.value(), 0);
    }
  }
}

TEST(ARifleAt120Ms, EachWayPassesALimitOfAQuarterOfASecond) {
  RifleMatch match{{.link = kJittery120EachWay, .lag_limit = 8}};
  EXPECT_LT(match.play(), kShotsAtStrafer);
  EXPECT_GT(match.rig.metrics.stale_claims.value(), 0);
}

TEST(ARifleAt120Ms, TheShootAbilityHitsTooUnlessItsLimitIsZero) {
  RifleTrial trial{.link = kRoundTripOf120, .script = "return {}", .button = sim::kShootButton};
  EXPECT_EQ(RifleMatch{trial}.play(), kShotsAtStrafer);
  trial.lag_limit = 0;
  EXPECT_LE(RifleMatch{trial}.play(), kShotsAtStrafer / 5);
}

TEST(ARifleAt120Ms, HitsFromTheNativeClientWhichDrawsItsNewestSnapshot) {
  for (const test::LinkConditions& link : {kRoundTripOf120, kJittery120EachWay}) {
    Rig rig{{rifle_range(kCompensatedRifle, {}, false)}, patient_settings()};
    Guest& target = rig.join(client::Transport::kWebSocket);
    Guest& shooter = rig.join(client::Transport::kUdp, {}, link);
    rig.world_of(target).jump_to(rig.entity_of(target).id, sim::position_of({1000, 1000}));
    rig.world_of(target).jump_to(rig.entity_of(shooter).id, sim::position_of({700, 1000}));
    rig.run(30);
    for (int tick = 0; tick < kShotsAtStrafer * 17; ++tick) {
      target.input.stick_y = (tick + 20) / 40 % 2 == 0 ? 127 : -127;
      const protocol::View& view = shooter.session.view();
      const sim::Point seen = view.find(target.session.self_id())->place.corner;
      const double turns = std::atan2(seen.y - 1000, seen.x - 700) / (2 * std::numbers::pi);
      shooter.input = {.buttons = tick % 17 == 0 ? kRifleButton : 0,
                       .aim = static_cast<std::uint16_t>(std::lround(turns * 65536)),
                       .shown_tick = view.tick()};
      rig.run(1);
    }
    EXPECT_EQ(100 - target.session.self()->status.health, kShotsAtStrafer) << link.delay.count();
  }
}

}  // namespace
}  // namespace sidestep::server
