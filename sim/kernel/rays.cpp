#include "sim/kernel/rays.hpp"

#include <array>
#include <span>
#include <tuple>

#include "sim/core/aim.hpp"

namespace sidestep::sim {
namespace {

/// The pixels from one point to another, each sharing a side with the one before.
class PixelLine {
 public:
  PixelLine(Point from, Point to)
      : next_{from},
        way_{signum(std::int64_t{to.x} - from.x), signum(std::int64_t{to.y} - from.y)},
        width_{magnitude(std::int64_t{to.x} - from.x)},
        height_{magnitude(std::int64_t{to.y} - from.y)},
        left_{width_ + height_ + 1},
        lead_{height_ - width_} {}

  /// The next few, until there are none. They last until the next call.
  std::span<const Point> take() {
    std::size_t count = 0;
    for (; count < stretch_.size() && left_ > 0; ++count, --left_) {
      stretch_[count] = next_;
      const bool across = lead_ <= 0 && width_ > 0;
      (across ? next_.x : next_.y) += across ? way_.x : way_.y;
      lead_ += across ? 2 * height_ : -2 * width_;
    }
    return std::span{stretch_}.first(count);
  }

 private:
  Point next_;
  Point way_;
  std::int64_t width_;
  std::int64_t height_;
  std::int64_t left_;
  std::int64_t lead_;  ///< When the line next crosses into a column, less when into a row.
  std::array<Point, 64> stretch_;
};

constexpr Box pixel_box(Point pixel) { return box_at(pixel, {1, 1}); }

/// The ray must have a rise.
Fixed elevation_at(const Ray& ray, Point pixel) {
  constexpr Fixed kLimit = Fixed::from_pixels(kMaxPixel);
  const auto distance_to = [&](Point end) {
    return magnitude(std::int64_t{end.x} - ray.from.x) +
           magnitude(std::int64_t{end.y} - ray.from.y);
  };
  const std::int64_t from = std::clamp(ray.rise->from, -kLimit, kLimit).raw;
  const std::int64_t to = std::clamp(ray.rise->to, -kLimit, kLimit).raw;
  const std::int64_t whole = std::max<std::int64_t>(distance_to(ray.to), 1);
  return {from + (to - from) * (distance_to(pixel) * Fixed::kOne / whole) / Fixed::kOne};
}

bool stops_at(const Ray& ray, Point pixel, const Entity& body) {
  if (!covers(body, pixel_box(pixel), ray.level)) return false;
  if (!ray.rise || body.spec.depth == 0) return true;
  const Fixed z = elevation_at(ray, pixel);
  return body.position.elevation <= z && z < top_of(body);
}

/// The entities near the whole ray as its viewer saw them, or with nothing the world's own.
using SeenEntities = std::optional<std::vector<Entity>>;

/// Those in the box that could stop the ray, oldest first.
std::vector<const Entity*> bodies_near(const Kernel& kernel, const Ray& ray,
                                       const SeenEntities& seen, const Box& box) {
  std::vector<const Entity*> bodies;
  const auto add = [&](const Entity& entity) {
    const EntitySpec& spec = entity.spec;
    if (entity.id != ray.ignored && spec.solid && (spec.layers & ray.mask) != 0) {
      bodies.push_back(&entity);
    }
  };
  if (seen) {
    kernel.work += seen->size();
    for (const Entity& entity : *seen) {
      if (overlaps(box, entity.box())) add(entity);
    }
  } else if (ray.hits_entities) {
    for (const EntityId id : kernel.entities_in(box, ray.level)) add(kernel.at(id));
  }
  return bodies;
}

std::optional<RayHit> first_hit(const Kernel& kernel, const Ray& ray, const RayScan& scan,
                                const SeenEntities& seen, std::span<const Point> stretch) {
  const Geometry& geometry = *kernel.geometry;
  const Box box = hull(pixel_box(stretch.front()), pixel_box(stretch.back()));
  const bool any_wall = scan.walls && geometry.hits_wall(box, ray.level, ray.mask);
  const bool any_floor = scan.floors && ray.rise;
  const std::vector<const Entity*> bodies = bodies_near(kernel, ray, seen, box);
  kernel.work += stretch.size();
  if (!any_wall && !any_floor && bodies.empty()) return std::nullopt;
  kernel.work += stretch.size() * (4 + bodies.size());

  const EntitySpec speck{.size = {1, 1}, .mask = ray.mask};
  for (const Point pixel : stretch) {
    if ((any_wall && geometry.hits_wall(pixel_box(pixel), ray.level, ray.mask)) ||
        (any_floor &&
         geometry.floor_under(speck, position_of(pixel, ray.level)) > elevation_at(ray, pixel))) {
      const Cell cell = cell_of(pixel, geometry.cell_size(ray.level));
      return RayHit{Tile{cell, geometry.tile_at(cell, ray.level), ray.level}, pixel};
    }
    for (const Entity* body : bodies) {
      if (stops_at(ray, pixel, *body)) return RayHit{body->id, pixel};
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<RayHit> scan_ray(const Kernel& kernel, const Ray& ray, Point end,
                               const RayScan& scan) {
  // However far off the end is, the map's edge stops the ray.
  const Point first = clamped(ray.from, 2 * kMaxPixel);
  const Point last = clamped(end, INT32_MAX - 1);
  SeenEntities seen;
  if (ray.hits_entities && ray.as_seen.viewer) {
    seen = kernel.features.entities_as_seen(ray.as_seen, hull(pixel_box(first), pixel_box(last)),
                                            ray.level);
  }
  PixelLine line{first, last};
  for (auto stretch = line.take(); !stretch.empty(); stretch = line.take()) {
    if (scan.within && !overlaps(*scan.within, pixel_box(stretch.front()))) break;
    if (const std::optional<RayHit> hit = first_hit(kernel, ray, scan, seen, stretch)) return hit;
  }
  return std::nullopt;
}

bool in_sight(const Kernel& kernel, const Entity& a, const Entity& b, LayerSet mask) {
  if (a.position.level != b.position.level) return false;
  Ray ray{centre_of(a.box()), centre_of(b.box()), a.position.level, mask, false};
  Rise rise{eyes_of(a), eyes_of(b)};
  // Where a line passes exactly through a corner, the pixels that it takes depend on its direction.
  if (std::tie(ray.to.x, ray.to.y, rise.to) < std::tie(ray.from.x, ray.from.y, rise.from)) {
    std::swap(ray.from, ray.to);
    std::swap(rise.from, rise.to);
  }
  if (a.spec.depth > 0 || b.spec.depth > 0) ray.rise = rise;
  return !kernel.geometry->cast_ray(ray);
}

}  // namespace sidestep::sim
