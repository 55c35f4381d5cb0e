#pragma once

#include <gtest/gtest.h>

#include "tests/server/rig.hpp"

namespace sidestep::server {

/// A guest who predicts, and paces their inputs as a real client does.
struct Pilot {
  Pilot(Rig& host, const test::LinkConditions& link)
      : rig{host}, guest{rig.dial(rig.reserve(), client::Transport::kUdp, link)} {
    EXPECT_TRUE(guest.session.predict());
    for (int tick = 0; tick < 150; ++tick) fly({});
  }

  void fly(sim::Stick stick, std::uint32_t buttons = 0) {
    guest.input = {stick.x, stick.y, buttons};
    guest.inputs_per_tick = 0;
    for (due += guest.session.tick_length(); due >= guest.session.input_interval();) {
      due -= guest.session.input_interval();
      ++guest.inputs_per_tick;
    }
    rig.run(1);
  }

  [[nodiscard]] std::uint32_t corrections() const {
    return guest.session.predictor()->corrections();
  }
  [[nodiscard]] sim::Pose pose(Duration later = {}) const {
    return guest.session.pose(guest.session.self()->id, rig.now + later).value();
  }

  Rig& rig;
  Guest& guest;
  Duration due{};
};

}  // namespace sidestep::server
