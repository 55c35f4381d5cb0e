#pragma once

#include <array>

#include "protocol/snapshots/compact/bits.hpp"

// What the writer and the reader of compact snapshots must agree on, besides the order of things.
// docs/compact-snapshots.md describes the whole.
namespace sidestep::protocol::compact {

/// For `ClientPacket.compact_format`. It rises with any change to the bits.
inline constexpr std::uint32_t kFormat = 1;

inline constexpr int kShortTickBits = 16;

/// What is said of a slot. `kEnd` follows the last.
enum class Change : std::uint8_t { kMotion, kEnd, kParts, kRecord, kRemoval };

/// Which slots stay as they are, because a snapshot had no space for their changes.
enum class Held : std::uint8_t { kNone, kListed, kAll };

/// A place is given by its lowest bits, which tell it from any other that the entity could have
/// reached. This many stands for the whole place.
inline constexpr int kWholePlace = 14;
inline constexpr int kFirstPlaceWidth = 4;

/// The numbers that come before those of `Snapshot.own`.
enum FeedbackNumber : std::uint8_t { kLastInput, kInputDepth, kFeedbackNumbers };
/// The anchor is a slot plus one. If it is not 0, x, y and the elevation count from that entity's.
enum CameraNumber : std::uint8_t {
  kAnchor,
  kLevel,
  kFollowing,
  kX,
  kY,
  kElevation,
  kCameraNumbers
};

// The orders of Golomb codes.
inline constexpr int kSlotGapOrder = 1;
inline constexpr int kIdOrder = 8;
inline constexpr int kCoordinateOrder = 11;
inline constexpr int kElevationOrder = 5;
inline constexpr int kVelocityOrder = 10;
inline constexpr int kAccelerationOrder = 8;
inline constexpr int kHealthOrder = 6;

/// A status is its lowest bits when packed, and then its health.
inline constexpr int kStateBits = 12;

/// So many zeros, and then a one unless it is the `last` choice.
template <class Choice>
void write_choice(Choice choice, Choice last, BitWriter& out) {
  const int zeros = static_cast<int>(choice);
  out.write(std::uint64_t{1} << zeros, choice == last ? zeros : zeros + 1);
}

template <class Choice>
Choice read_choice(Choice last, BitReader& in) {
  int zeros = 0;
  while (zeros < static_cast<int>(last) && !in.read_flag()) ++zeros;
  return static_cast<Choice>(zeros);
}

}  // namespace sidestep::protocol::compact
