#pragma once

#include <map>

#include "client/core/session_core.hpp"
#include "client/core/shown_entity.hpp"

namespace sidestep::client {

/// In pixels: how near its floor a body must be to count as standing on it.
inline constexpr double kFooting = 1.5;

/// Where to draw some entities, by id.
using SpotsById = std::map<std::uint32_t, Spot>;

/// Platforms are drawn in the present, since the player may ride them. Others are drawn in the
/// past, and would slide about on a platform, or sink into it, unless they were moved with it.
class Riders {
 public:
  /// `session` must outlive this, and its world must have the kind of every entity.
  explicit Riders(const SessionCore& session) : session_{&session} {}

  /// Where to draw those of `past` that are carried. `posed` are drawn from the prediction.
  SpotsById place(std::span<const ShownEntity> past, const SpotsById& posed, Time now);

 private:
  struct Ride {
    std::uint32_t support = 0;  ///< The platform, or whatever on it the rider stands on.
    Spot lead;                  ///< How far that is drawn ahead of where it was.
    double share = 0;           ///< How much of the lead the rider shares, from 0 to 1.
  };

  /// What is remembered of an entity from the last frame.
  struct Memory {
    Spot at;
    Ride ride;                       ///< All 0 if it was not carried.
    std::optional<bool> goes_along;  ///< Whether it did, when something last moved under it.
  };

  [[nodiscard]] Ride last_ride(const ShownEntity& rider) const;
  bool is_carried(const ShownEntity& rider, const ShownEntity& support);
  [[nodiscard]] Spot carried(const ShownEntity& rider, const Ride& ride, bool stands) const;
  void remember(std::span<const ShownEntity> past, const std::map<std::uint32_t, Ride>& rides);

  const SessionCore* session_;
  std::map<std::uint32_t, Memory> last_;
  Time last_at_;
};

}  // namespace sidestep::client
