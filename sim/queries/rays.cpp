#include <algorithm>
#include <array>
#include <span>
#include <tuple>

#include "sim/core/aim.hpp"
#include "sim/queries/queries.hpp"
#include "sim/world/bodies.hpp"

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

std::optional<RayHit> first_hit(const World& world, const Ray& ray,
                                std::span<const Point> stretch) {
  const Box box = hull(pixel_box(stretch.front()), pixel_box(stretch.back()));
  const bool any_wall = world.hits_wall(box, ray.level, ray.mask);
  std::vector<EntityId> bodies;
  if (ray.hits_entities) bodies = world.entities_in(box, ray.level);
  std::erase_if(bodies, [&](EntityId id) {
    const EntitySpec& spec = world.find(id)->spec;
    return id == ray.ignored || !spec.solid || (spec.layers & ray.mask) == 0;
  });
  if (!any_wall && bodies.empty()) return std::nullopt;

  for (const Point pixel : stretch) {
    if (any_wall && world.hits_wall(pixel_box(pixel), ray.level, ray.mask)) {
      const Cell cell = cell_of(pixel, world.map(ray.level).tile);
      return RayHit{Tile{cell, world.tile_at(cell, ray.level), ray.level}, pixel};
    }
    for (const EntityId id : bodies) {
      if (covers(*world.find(id), pixel_box(pixel), ray.level)) return RayHit{id, pixel};
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<RayHit> cast_ray(const World& world, const Ray& ray) {
  // However far off the end is, the map's edge stops the ray.
  PixelLine line{clamped(ray.from, 2 * kMaxPixel), clamped(ray.to, INT32_MAX - 1)};
  for (auto stretch = line.take(); !stretch.empty(); stretch = line.take()) {
    if (const std::optional<RayHit> hit = first_hit(world, ray, stretch)) return hit;
  }
  return std::nullopt;
}

bool in_sight(const World& world, const Entity& a, const Entity& b, LayerSet mask) {
  if (a.position.level != b.position.level) return false;
  Ray ray{centre_of(a.box()), centre_of(b.box()), a.position.level, mask, false};
  // Where a line passes exactly through a corner, the pixels that it takes depend on its direction.
  if (std::tie(ray.to.x, ray.to.y) < std::tie(ray.from.x, ray.from.y)) std::swap(ray.from, ray.to);
  return !cast_ray(world, ray);
}

}  // namespace sidestep::sim
