#include "config/maps/raster/outline.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace sidestep::config {

Figure rectangle(Vec corner, Vec size) {
  if (size == Vec{}) return {{Outline::Form::kPoint, {corner}}};
  if (size.x == 0 || size.y == 0) return {{Outline::Form::kLine, {corner, corner + size}}};
  return {{Outline::Form::kPolygon,
           {corner, corner + Vec{size.x, 0}, corner + size, corner + Vec{0, size.y}}}};
}

Figure ellipse(Vec corner, Vec size) {
  if (size.x == 0 || size.y == 0) return rectangle(corner, size);
  const Vec centre = corner + size * 0.5;
  return {{Outline::Form::kEllipse,
           {centre, centre + Vec{size.x / 2, 0}, centre + Vec{0, size.y / 2}}}};
}

Figure capsule(Vec corner, Vec size) {
  const double width = std::min(size.x, size.y);
  if (width <= 0 || size.x == size.y) return ellipse(corner, size);
  const Vec cap{width, width};
  const Vec along = size.x > size.y ? Vec{width / 2, 0} : Vec{0, width / 2};
  const Vec across{along.y, along.x};
  const Vec first = corner + cap * 0.5;
  const Vec last = corner + size - cap * 0.5;
  // The middle reaches to both tips, since a short one alone would be drawn as a line.
  const Outline middle{
      Outline::Form::kPolygon,
      {first - along, first - across, last - across, last + along, last + across, first + across}};
  return {ellipse(corner, cap)[0], middle, ellipse(corner + size - cap, cap)[0]};
}

Extent extent_of(const Figure& figure) {
  Extent extent{figure[0].points[0], figure[0].points[0]};
  const auto include = [&](Vec point) {
    extent.least = {std::min(extent.least.x, point.x), std::min(extent.least.y, point.y)};
    extent.most = {std::max(extent.most.x, point.x), std::max(extent.most.y, point.y)};
  };
  for (const auto& [form, points] : figure) {
    if (form == Outline::Form::kEllipse) {
      const Vec u = points[1] - points[0];
      const Vec v = points[2] - points[0];
      const Vec reach{std::hypot(u.x, v.x), std::hypot(u.y, v.y)};
      include(points[0] - reach);
      include(points[0] + reach);
    } else {
      std::ranges::for_each(points, include);
    }
  }
  return extent;
}

sim::Point pixel_at(Vec point) {
  const auto whole = [](double value) {
    return static_cast<int>(
        std::clamp(std::floor(value), -2.0 * sim::kMaxPixel, 2.0 * sim::kMaxPixel));
  };
  return {whole(point.x), whole(point.y)};
}

sim::Box rounded_box(const Figure& figure) {
  const Extent extent = extent_of(figure);
  const sim::Point least = pixel_at(extent.least + Vec{0.5, 0.5});
  const sim::Point most = pixel_at(extent.most + Vec{0.5, 0.5});
  return {least.x, least.y, most.x, most.y};
}

Transform Transform::turn(double degrees) {
  const double radians = std::fmod(degrees, 360) * std::numbers::pi / 180;
  return {{std::cos(radians), std::sin(radians)}, {-std::sin(radians), std::cos(radians)}};
}

Transform Transform::then(const Transform& next) const {
  const Transform linear{next.x_step, next.y_step};
  return {linear(x_step), linear(y_step), next(origin)};
}

Figure Transform::operator()(Figure figure) const {
  // A quarter turn leaves errors in the last bit, which would move an edge to the next pixel.
  const auto snap = [](double value) { return std::round(value * 65536) / 65536; };
  for (Outline& outline : figure) {
    for (Vec& point : outline.points) {
      const Vec moved = (*this)(point);
      point = {snap(moved.x), snap(moved.y)};
    }
  }
  return figure;
}

}  // namespace sidestep::config
