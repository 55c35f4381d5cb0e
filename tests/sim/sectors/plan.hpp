#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <ostream>
#include <string_view>
#include <utility>
#include <vector>

#include "sim/sectors/moves.hpp"
#include "tests/sim/sectors/body_blockmap.hpp"

namespace sidestep::sim::sectors {

inline void PrintTo(Vec vec, std::ostream* out) {
  *out << '(' << static_cast<double>(vec.x.raw) / Fixed::kOne << ", "
       << static_cast<double>(vec.y.raw) / Fixed::kOne << ')';
}

constexpr Fixed decimal(double value) { return Fixed::from_decimal(value); }
constexpr Vec decimals(double x, double y) { return {decimal(x), decimal(y)}; }

/// A small level that is drawn line by line, and then moved on.
class Plan {
 public:
  /// Sector 0: floor 0, ceiling 128, and walls through the corners, which must go clockwise.
  explicit Plan(const std::vector<Vertex>& corners = {
                    {-256, -256}, {-256, 256}, {256, 256}, {256, -256}}) {
    map.sectors.push_back({.ceiling = 128});
    for (std::size_t i = 0; i < corners.size(); ++i) {
      line({corners[i], corners[(i + 1) % corners.size()]});
    }
  }

  LineId line(const MapLine& added) {
    map.lines.push_back(added);
    return static_cast<LineId>(map.lines.size() - 1);
  }

  /// A new sector inside sector 0. Gives the first of its lines, which face outward: the west one,
  /// then the south, east and north.
  LineId island(Vertex low, Vertex high, MapSector sector, std::uint16_t flags = 0) {
    const auto id = static_cast<SectorId>(map.sectors.size());
    map.sectors.push_back(std::move(sector));
    const Vertex corners[] = {{low.x, high.y}, low, {high.x, low.y}, high};
    for (int i = 0; i < 4; ++i) line({corners[i], corners[(i + 1) % 4], 0, id, flags});
    return static_cast<LineId>(map.lines.size() - 4);
  }

  /// After this, the map must not change.
  Space space() {
    if (!layout_) {
      layout_.emplace(std::make_shared<const SectorMap>(map));
      planes = planes_of(map);
    }
    return {*layout_, planes, &bodies};
  }

  Attempt go(const Body& body, Vec to) {
    Attempt attempt;
    try_move(space(), body, to, options, attempt);
    return attempt;
  }

  /// The reason's name, or "done".
  std::string_view outcome(const Body& body, Vec to) {
    const Attempt attempt = go(body, to);
    return attempt.blocked ? name_of(attempt.blocked->reason) : "done";
  }

  Slide push(const Body& body, Vec by) {
    Slide result;
    slide(space(), body, by, options, result);
    return result;
  }

  SectorMap map;
  std::vector<Planes> planes;
  BodyBlockmap bodies{{units(-256, -256), units(256, 256)}};
  MoveOptions options;

 private:
  std::optional<Layout> layout_;
};

}  // namespace sidestep::sim::sectors
