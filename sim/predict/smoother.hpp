#pragma once

#include "sim/predict/predictor.hpp"

namespace sidestep::sim {

/// How long a correction takes to fade.
inline constexpr Microseconds kCorrectionTime = 200'000;

/// Turns a position that changes in steps into one that can be drawn at any time.
class Smoother {
 public:
  explicit Smoother(Offset place) : target_{place} {}

  /// A step: goes evenly from where it is shown now, and arrives after `duration`.
  void glide_to(Offset place, Microseconds now, Microseconds duration);
  /// It was really there all along. What is shown does not change now, and catches up.
  void correct_to(Offset place, Microseconds now);

  [[nodiscard]] Offset at(Microseconds now) const;

 private:
  /// How far the shown position trails, and how that runs down to nothing.
  struct Lag {
    Offset size;
    Microseconds since = 0;
    Microseconds duration = 1;
    bool eases = false;

    [[nodiscard]] Offset at(Microseconds now) const;
  };

  void retarget(Lag& lag, Offset place, Microseconds now, Microseconds duration);

  Offset target_;
  Lag step_;
  Lag error_{.eases = true};
};

}  // namespace sidestep::sim
