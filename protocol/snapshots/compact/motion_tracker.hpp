#pragma once

#include "protocol/snapshots/compact/motion.hpp"

namespace sidestep::protocol::compact {

/// Follows one entity for a whole room. While the entity is where its `Motion` puts it, clients
/// need be told nothing. When it is not, this guesses a new one. Any guess gives the right place,
/// and a better one only lasts longer.
class alignas(64) MotionTracker {
 public:
  /// On each axis: what the simulation keeps beyond the pixel, in 65536ths, from -1 to 1.
  using Fractions = std::array<int, Motion::kAxisCount>;

  struct Sighting {
    std::array<int, Motion::kAxisCount> pixels;
    sim::Facing facing;
    /// Clients will be sent all of it, so it does not matter how far it has come.
    bool is_recorded;
  };

  void set_fractions(const Fractions& fractions) { fractions_ = fractions; }
  /// Call it for every frame. True if it has a new motion.
  bool follow(const Sighting& seen, std::uint32_t tick);

  /// What `write_motion` makes of its motion as of the last frame, and in how many bits.
  [[nodiscard]] const std::string& code() const { return code_; }
  [[nodiscard]] int code_bits() const { return code_bits_; }
  [[nodiscard]] int pace() const { return pace_; }
  [[nodiscard]] std::uint32_t pace_tick() const { return pace_tick_; }

  /// How many bits of x and of y place it, for a client that knows where it was in any one frame
  /// from `known_tick` on.
  [[nodiscard]] int place_width(std::uint32_t known_tick) const;

 private:
  static constexpr std::uint32_t kStrideTicks = 32;

  /// What has been seen of one axis, in 65536ths of a pixel.
  struct Measured {
    int velocity = 0;
    int acceleration = 0;
    int gravity = 0;  ///< The last acceleration that lasted.
  };
  /// One axis, since the last frame.
  struct Step;

  [[nodiscard]] AxisMotion guess(const Step& step, Measured& measured) const;
  void learn_pace(const std::array<Step, Motion::kAxisCount>& steps, sim::Facing facing);
  void note_stride(int pixels_per_tick, std::uint32_t tick);
  void encode();

  // First, all that snapshots read of it.
  std::uint32_t tick_ = 0;
  std::uint32_t pace_tick_ = 0;
  /// The longest step of one tick: in this span of `kStrideTicks`, and in the one before.
  std::array<int, 2> strides_{};
  int pace_ = 0;
  int code_bits_ = 0;
  std::string code_;

  Motion motion_;
  Fractions fractions_{};
  Fractions last_fractions_{};
  std::array<Measured, Motion::kAxisCount> measured_{};
};

}  // namespace sidestep::protocol::compact
