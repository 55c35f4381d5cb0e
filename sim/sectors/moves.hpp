#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "sim/core/id.hpp"
#include "sim/game/sectors/layout.hpp"
#include "sim/game/sectors/lines.hpp"

// These calls change nothing but their last argument, so a predicate may make calls of its own.
// That argument is overwritten, and its lists keep their memory: reuse it, and nothing allocates.
namespace sidestep::sim::sectors {

/// An upright box on a square.
struct Body {
  Vec at;   ///< Its centre.
  Fixed z;  ///< Its feet.
  Fixed radius = Fixed::from_pixels(16);
  Fixed height = Fixed::from_pixels(56);
  EntityId id;  ///< A mover never meets the body that has its own id.
};

/// Where moves look for bodies: an index that the caller keeps anyway.
class Bodies {
 public:
  virtual ~Bodies() = default;

  /// Appends, once each and in any order, every body that overlaps the area. Others may come too.
  virtual void gather(const Extent& area, std::vector<Body>& found) const = 0;
};

/// By `SectorId`, as the level starts.
[[nodiscard]] std::vector<Planes> planes_of(const SectorMap& map);

/// A view of a level as it is now.
struct Space {
  const Layout& layout;
  std::span<const Planes> planes;  ///< One for each sector.
  const Bodies* bodies = nullptr;
};

struct MoveOptions {
  Fixed step = Fixed::from_pixels(24);  ///< The most that it climbs, and that is not a dropoff.
  bool may_drop = true;
  std::uint16_t line_flags = kStopsAll;  ///< A two-sided line that has any of these blocks.
  /// If set, says which two-sided lines block, in place of `line_flags`.
  std::function<bool(LineId)> line_blocks;
  /// If set, says which bodies are solid to the mover. Otherwise all are.
  std::function<bool(const Body&)> body_blocks;
  /// Otherwise a solid body under the mover is a floor, and one over it a ceiling.
  bool infinitely_tall = true;
  /// How far a body's top may be above the mover's feet, and still count as under it.
  Fixed body_step;

  /// For a two-sided line.
  [[nodiscard]] bool is_stopped_by(const MapLine& line, LineId id) const {
    return line_blocks ? line_blocks(id) : (line.flags & line_flags) != 0;
  }
};

struct Opening {
  Fixed top;     ///< The lower ceiling.
  Fixed bottom;  ///< The higher floor.
  Fixed low;     ///< The lower floor.
  Fixed range;   ///< From bottom to top; may be zero or negative.
};

/// Nothing for a one-sided line.
[[nodiscard]] inline std::optional<Opening> opening(const Space& space, LineId line) {
  const MapLine& sides = space.layout.line(line);
  if (!sides.is_two_sided()) return std::nullopt;
  const Planes& front = space.planes[sides.front];
  const Planes& back = space.planes[sides.back];
  const Fixed top = std::min(front.ceiling, back.ceiling);
  const Fixed bottom = std::max(front.floor, back.floor);
  return Opening{top, bottom, std::min(front.floor, back.floor), top - bottom};
}

/// Whether it has one side, or no gap.
[[nodiscard]] inline bool is_shut(const Space& space, LineId line) {
  const std::optional<Opening> gap = opening(space, line);
  return !gap || gap->range <= Fixed{};
}

/// What a body would find at a point. Of several that block, the lowest id is named.
struct Place {
  /// Under the centre. Outside a map that has no nodes it is `kNoSector`, which blocks as a line
  /// does.
  SectorId sector = kNoSector;
  Fixed floor;
  Fixed ceiling;
  Fixed dropoff;  ///< The lowest floor under the box.
  LineId blocking_line = kNoLine;
  EntityId blocking_body;
  /// What gives `floor` and `ceiling`, where that is not the sector under the centre.
  LineId floor_line = kNoLine;
  LineId ceiling_line = kNoLine;
  EntityId floor_body;
  EntityId ceiling_body;
  std::vector<LineId> lines;  ///< The two-sided lines that cross the box, in rising order.
  std::vector<Body> bodies;   ///< Those that overlap it on the plan, solid or not, by id.
};

/// In the order in which they are tested.
enum class Reason : std::uint8_t { kBody, kLine, kTight, kCeiling, kStep, kDropoff };

/// "body", "line", "tight", "ceiling", "step" or "dropoff".
[[nodiscard]] std::string_view name_of(Reason reason);

/// Why a move failed, and the line or the body that is to blame, if one is.
struct Blocked {
  Reason reason = Reason::kLine;
  LineId line = kNoLine;
  EntityId body;
};

/// A line whose side the centre changed.
struct Crossing {
  LineId line = 0;
  bool from_front = false;
  Vec stop;  ///< Where the straight move that crossed it ended.
};

struct Attempt {
  std::optional<Blocked> blocked;
  Place place;                    ///< At the destination, blocked or not.
  std::vector<Crossing> crossed;  ///< In travel order; empty if blocked.
};

struct Slide {
  Vec at;        ///< Where the body ends.
  Vec momentum;  ///< What is left.
  /// Why the whole move failed, if it did. The body may have moved all the same.
  std::optional<Blocked> blocked;
  LineId wall = kNoLine;          ///< The last that it was turned along.
  Place place;                    ///< At `at`.
  std::vector<Crossing> crossed;  ///< Over the whole path, in travel order.
  Attempt scratch;
};

void check(const Space& space, const Body& body, Vec point, const MoveOptions& options,
           Place& place);

/// Only the destination is examined, so a move longer than the body can pass through a wall. The
/// body's z is left for the caller to settle on `place.floor`.
void try_move(const Space& space, const Body& body, Vec to, const MoveOptions& options,
              Attempt& attempt);

/// Tries the whole move. If that fails, goes up to the wall and along it, twice at most, and then
/// tries the move's y alone, or else its x.
void slide(const Space& space, const Body& body, Vec momentum, const MoveOptions& options,
           Slide& result);

}  // namespace sidestep::sim::sectors
