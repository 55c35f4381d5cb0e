#pragma once

#include <vector>

#include "sim/core/position.hpp"

namespace sidestep::config {

/// In pixels, with y growing down.
struct Vec {
  double x = 0;
  double y = 0;

  friend Vec operator+(Vec a, Vec b) { return {a.x + b.x, a.y + b.y}; }
  friend Vec operator-(Vec a, Vec b) { return {a.x - b.x, a.y - b.y}; }
  friend Vec operator*(Vec a, double factor) { return {a.x * factor, a.y * factor}; }
  friend bool operator==(Vec, Vec) = default;
};

inline Vec to_vec(sim::Size size) { return {1.0 * size.width, 1.0 * size.height}; }

/// A shape before it is made into pixels.
struct Outline {
  enum class Form {
    kPoint,
    kLine,     ///< Open, and one pixel thick.
    kPolygon,  ///< Concave or not, and wound either way.
    kEllipse,  ///< The points are its centre and the ends of two half-axes, so it can be sheared.
  };

  Form form = Form::kPoint;
  std::vector<Vec> points;  ///< At least one.
};

/// All that any of the outlines covers.
using Figure = std::vector<Outline>;

/// With no width or no height these are a line, and with neither a point.
Figure rectangle(Vec corner, Vec size);
Figure ellipse(Vec corner, Vec size);
Figure capsule(Vec corner, Vec size);

struct Extent {
  Vec least;
  Vec most;

  [[nodiscard]] Vec centre() const { return (least + most) * 0.5; }
};

/// `figure` must not be empty.
Extent extent_of(const Figure& figure);

/// The pixel that holds `point`, kept within twice `sim::kMaxPixel`.
sim::Point pixel_at(Vec point);

/// The figure's extent, to the nearest pixel edges.
sim::Box rounded_box(const Figure& figure);

/// An affine map: where the two unit steps and the origin go.
struct Transform {
  Vec x_step{1, 0};
  Vec y_step{0, 1};
  Vec origin;

  static Transform move(Vec by) { return {.origin = by}; }
  static Transform scale(Vec by) { return {{by.x, 0}, {0, by.y}}; }
  /// Clockwise about the origin.
  static Transform turn(double degrees);

  /// This, followed by `next`.
  [[nodiscard]] Transform then(const Transform& next) const;

  Vec operator()(Vec point) const { return x_step * point.x + y_step * point.y + origin; }
  Figure operator()(Figure figure) const;
};

}  // namespace sidestep::config
