#pragma once

#include <functional>
#include <map>

#include "protocol/snapshots/snapshot_builder.hpp"
#include "protocol/wire/writer.hpp"

namespace sidestep::test {

/// Entities that do at random all that a snapshot can tell of, with no world behind them. The first
/// is the viewer's own.
class RandomCrowd {
 public:
  /// Gives a number below its argument.
  using Choose = std::function<std::uint32_t(std::uint32_t)>;

  RandomCrowd(std::uint32_t most, Choose choose) : most_{most}, below_{std::move(choose)} {
    for (std::uint32_t index = 0; index < most; ++index) spawn(index);
  }

  /// Moves on by a tick or a few, and fills the frame.
  void advance() {
    const std::uint32_t ticks = below_(8) == 0 ? 1 + below_(4) : 1;
    for (std::uint32_t count = 0; count < ticks; ++count) {
      for (std::uint32_t deeds = is_calm ? 0 : 1 + most_ / 8; deeds > 0; --deeds)
        act(below_(most_));
      for (auto& [index, body] : bodies_) move(body);
      count_on();
    }
    frame.begin(frame.tick() + ticks);
    for (const auto& [index, body] : bodies_) {
      const protocol::EntityState& state = body.state;
      frame.put(index, state.id, state.place, state.traits);
      frame.set_stance_and_status(index, state.stance, state.status);
      frame.set_fractions(index, {fraction(body, 0), fraction(body, 1), fraction(body, 2)});
    }
    frame.end();
    const protocol::EntityState& own = bodies_.at(0).state;
    const auto [x, y] = own.place.corner;
    camera = {
        own.place.corner, {x - 400, y - 400, x + 400, y + 400}, own.id, 0, own.stance.elevation};
  }

  [[nodiscard]] protocol::Feedback feedback() const { return {inputs_, inputs_ / 50 % 3, own_}; }
  [[nodiscard]] std::map<std::uint32_t, protocol::EntityState> truth() const {
    std::map<std::uint32_t, protocol::EntityState> by_id;
    for (const auto& [index, body] : bodies_) by_id[body.state.id] = body.state;
    return by_id;
  }

  protocol::Frame frame;
  protocol::Camera camera;
  bool is_calm = false;  ///< Then they only go on as they were.
  std::uint32_t longest_name = 12;

 private:
  struct Body {
    protocol::EntityState state;
    // In 65536ths of a pixel.
    std::array<std::int64_t, 3> at{};
    std::array<int, 3> velocity{};
    std::array<int, 3> acceleration{};
  };
  struct Count {
    std::uint64_t number = 0;
    int step = 0;
  };

  int within(int reach) { return static_cast<int>(below_(2 * reach + 1)) - reach; }
  static int fraction(const Body& body, int axis) {
    return static_cast<int>(body.at[axis] & 0xFFFF);
  }

  void spawn(std::uint32_t index) {
    const int side = 8 + 8 * static_cast<int>(below_(2));
    bodies_[index] = {
        .state = {.id = ++last_id_,
                  .traits = {.size = {side, side}, .name = std::string(below_(longest_name), 'n')}},
        .at = {within(450) * 65536, within(450) * 65536}};
  }

  void act(std::uint32_t index) {
    if (!bodies_.contains(index)) return spawn(index);
    Body& body = bodies_[index];
    protocol::EntityState& state = body.state;
    const std::uint32_t axis = below_(3);
    const std::uint32_t deed = below_(24);
    if (deed < 6) {
      state.place.facing = static_cast<v1::Facing>(below_(8));
      body.velocity = protocol::compact::walking_velocity(
          static_cast<sim::Facing>(state.place.facing), static_cast<int>(3 + index % 3) << 16);
      body.acceleration = {};
    }
    if (deed >= 6 && deed < 10) body.velocity[axis] = body.acceleration[axis] = 0;
    if (deed == 10) body.velocity[axis] = within(20 << 16);
    if (deed == 11) body.acceleration[axis] = within(1 << 16);
    if (deed == 12) body.at[axis] += within(300) * 65536;
    if (deed == 13) state.stance.aim = static_cast<std::uint8_t>(below_(256));
    if (deed == 14) state.status.health = static_cast<int>(below_(protocol::kHealthCount));
    if (deed == 15) state.status.move = static_cast<std::uint8_t>(below_(protocol::kStateCount));
    if (deed == 16) ++state.traits.jumps;
    if (deed == 17) state.traits.properties.set("coins", within(2));
    if (deed == 18) spawn(index);
    if (deed == 19 && index != 0) bodies_.erase(index);
    if (deed == 20) counts_.resize(below_(20));
    if (deed > 20 && !counts_.empty()) {
      counts_[below_(static_cast<std::uint32_t>(counts_.size()))] = {
          std::uint64_t{below_(1 << 18)} << (below_(4) == 0 ? below_(47) : 0),
          within(below_(2) == 0 ? 2 : 70'000)};
    }
  }

  static void move(Body& body) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      body.velocity[axis] += body.acceleration[axis];
      body.at[axis] += body.velocity[axis];
      if (std::abs(body.at[axis]) < 600 << 16) continue;
      body.at[axis] = std::clamp<std::int64_t>(body.at[axis], -(599 << 16), 599 << 16);
      body.velocity[axis] = body.acceleration[axis] = 0;
    }
    body.state.place.corner = {static_cast<int>(body.at[0] >> 16),
                               static_cast<int>(body.at[1] >> 16)};
    body.state.stance.elevation = static_cast<int>(body.at[2] >> 16);
  }

  void count_on() {
    inputs_ += below_(10) == 0 ? below_(3) : 1;
    own_.clear();
    for (Count& count : counts_) {
      count.number = protocol::compact::Trend{count.number, count.step}.after(1);
      protocol::wire::Writer{own_}.write_varint(count.number);
    }
  }

  std::uint32_t most_;
  Choose below_;
  std::uint32_t last_id_ = 0;
  std::map<std::uint32_t, Body> bodies_;
  std::uint32_t inputs_ = (1 << 17) - 100;
  std::vector<Count> counts_;
  std::string own_;
};

}  // namespace sidestep::test
