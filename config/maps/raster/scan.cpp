#include <algorithm>
#include <cmath>
#include <tuple>

#include "config/maps/raster/raster.hpp"

namespace sidestep::config {
namespace {

/// The first pixel whose centre is at or past `edge`.
double first_centre(double edge) { return std::ceil(edge - 0.5); }

/// Past the last pixel between `a` and `b`, of which there is at least one.
double open_end(double a, double b) {
  return std::max(std::ceil(std::max(a, b)), std::floor(std::min(a, b)) + 1);
}

bool is_upright_rectangle(const Outline& outline) {
  const std::vector<Vec>& p = outline.points;
  if (outline.form != Outline::Form::kPolygon || p.size() != 4) return false;
  return (p[0].y == p[1].y && p[1].x == p[2].x && p[2].y == p[3].y && p[3].x == p[0].x) ||
         (p[0].x == p[1].x && p[1].y == p[2].y && p[2].x == p[3].x && p[3].y == p[0].y);
}

double x_on_edge(Vec from, Vec to, double y) {
  return from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y);
}

class Scanner {
 public:
  explicit Scanner(const Raster& raster) : raster_{raster} {}

  void add(const Outline& outline) {
    found_pixels_ = false;
    if (outline.form == Outline::Form::kLine) add_line(outline.points);
    if (outline.form == Outline::Form::kEllipse) add_ellipse(outline.points);
    if (outline.form != Outline::Form::kPolygon) return;
    add_polygon(outline.points);
    if (!found_pixels_) add_sliver(outline);
  }

  /// Most objects are these, and they need only one box for each band.
  std::vector<sim::Box> upright(const Extent& extent, int band_height) {
    const int left = column(first_centre(extent.least.x));
    const int right = column(first_centre(extent.most.x));
    const int bottom = row(first_centre(extent.most.y));
    std::vector<sim::Box> boxes;
    for (int top = row(first_centre(extent.least.y)); top < bottom && left < right;) {
      raster_.spend(kSpanBytes);
      const int next = std::min((sim::tile_of(top, band_height) + 1) * band_height, bottom);
      boxes.push_back({left, top, right, next});
      top = next;
    }
    return boxes;
  }

  std::vector<sim::Box> joined_spans() && {
    std::ranges::sort(spans_, [](const sim::Box& a, const sim::Box& b) {
      return std::tie(a.top, a.left) < std::tie(b.top, b.left);
    });
    std::size_t kept = 0;
    for (const sim::Box& span : spans_) {
      if (kept > 0 && spans_[kept - 1].top == span.top && spans_[kept - 1].right >= span.left) {
        spans_[kept - 1].right = std::max(spans_[kept - 1].right, span.right);
      } else {
        spans_[kept++] = span;
      }
    }
    spans_.resize(kept);
    return std::move(spans_);
  }

 private:
  static constexpr std::size_t kSpanBytes = 48;

  [[nodiscard]] int column(double x) const {
    return static_cast<int>(std::clamp<double>(x, clip_.left, clip_.right));
  }
  [[nodiscard]] int row(double y) const {
    return static_cast<int>(std::clamp<double>(y, clip_.top, clip_.bottom));
  }
  [[nodiscard]] bool is_in_sight(const Extent& extent) const {
    return extent.most.y > clip_.top && extent.least.y < clip_.bottom &&
           extent.most.x > clip_.left && extent.least.x < clip_.right;
  }

  /// The rows in the clip from `top` up to `bottom`, paid for.
  std::pair<int, int> rows(double top, double bottom) {
    raster_.spend(kSpanBytes * std::max<std::int64_t>(std::int64_t{row(bottom)} - row(top), 1));
    return {row(top), row(bottom)};
  }

  void add_span(int y, double left, double right) {
    found_pixels_ = found_pixels_ || left < right;
    if (column(left) < column(right)) spans_.push_back({column(left), y, column(right), y + 1});
  }

  void add_polygon(const std::vector<Vec>& points) {
    std::vector<std::pair<int, double>> crossings;
    for (std::size_t i = 0; i < points.size(); ++i) {
      Vec from = points[i];
      Vec to = points[(i + 1) % points.size()];
      if (from.y > to.y) std::swap(from, to);
      const auto [top, bottom] = rows(first_centre(from.y), first_centre(to.y));
      for (int y = top; y < bottom; ++y) crossings.emplace_back(y, x_on_edge(from, to, y + 0.5));
    }
    std::ranges::sort(crossings);
    for (std::size_t i = 0; i + 1 < crossings.size(); i += 2) {
      const auto [y, left] = crossings[i];
      add_span(y, first_centre(left), first_centre(crossings[i + 1].second));
    }
  }

  void add_ellipse(const std::vector<Vec>& points) {
    const Vec centre = points[0];
    const Vec u = points[1] - centre;
    const Vec v = points[2] - centre;
    const double reach_squared = u.y * u.y + v.y * v.y;
    const double reach = std::sqrt(reach_squared);
    const auto [top, bottom] = rows(first_centre(centre.y - reach), first_centre(centre.y + reach));
    for (int y = top; y < bottom; ++y) {
      const double down = y + 0.5 - centre.y;
      const double middle = centre.x + down * (u.x * u.y + v.x * v.y) / reach_squared;
      const double half = std::abs(u.x * v.y - u.y * v.x) / reach_squared *
                          std::sqrt(std::max(reach_squared - down * down, 0.0));
      add_span(y, first_centre(middle - half), first_centre(middle + half));
    }
  }

  /// A polygon that holds no pixel's centre is drawn as its edges, within its own extent.
  void add_sliver(const Outline& outline) {
    const Extent extent = extent_of({outline});
    if (!is_in_sight(extent)) return;
    clip_.right = column(open_end(extent.least.x, extent.most.x));
    clip_.bottom = row(open_end(extent.least.y, extent.most.y));
    add_line(outline.points);
    add_segment(outline.points.back(), outline.points.front());
    clip_ = raster_.clip;
  }

  void add_line(const std::vector<Vec>& points) {
    for (std::size_t i = 1; i < points.size(); ++i) {
      add_segment(points[i - 1], points[i]);
      if (i + 1 < points.size()) add_bend(points[i - 1], points[i], points[i + 1]);
    }
  }

  /// Segments stop short of their far ends, so a bend needs its own pixel. One that comes from the
  /// north-west to a pixel's very corner would touch that pixel only diagonally.
  void add_bend(Vec before, Vec bend, Vec after) {
    const auto meets_at_a_corner = [&](Vec end) {
      return end.x < bend.x && end.y < bend.y && bend.x == std::floor(bend.x) &&
             bend.y == std::floor(bend.y);
    };
    add_segment(bend, bend);
    if (meets_at_a_corner(before) || meets_at_a_corner(after)) add_segment(bend - Vec{0, 1}, bend);
  }

  /// Each row reaches the pixel where the next one starts, which leaves no diagonal gap. The far
  /// ends are open, so that a doorway between two lines is as wide as it was drawn.
  void add_segment(Vec from, Vec to) {
    if (from.y > to.y) std::swap(from, to);
    const double right = open_end(from.x, to.x);
    const auto [top, bottom] = rows(std::floor(from.y), open_end(from.y, to.y));
    for (int y = top; y < bottom; ++y) {
      const double enters = y <= from.y ? from.x : x_on_edge(from, to, y);
      const double leaves = y + 1 >= to.y ? to.x : x_on_edge(from, to, y + 1);
      add_span(y, std::min(std::floor(std::min(enters, leaves)), right - 1),
               std::min(std::floor(std::max(enters, leaves)) + 1, right));
    }
  }

  const Raster& raster_;
  sim::Box clip_ = raster_.clip;
  std::vector<sim::Box> spans_;
  bool found_pixels_ = false;  ///< For the current outline, even if left or right of the clip.
};

}  // namespace

std::vector<sim::Box> Raster::scan(const Figure& figure) const {
  Scanner scanner{*this};
  if (figure.size() == 1 && is_upright_rectangle(figure[0])) {
    std::vector<sim::Box> boxes = scanner.upright(extent_of(figure), tile.height);
    if (!boxes.empty()) return boxes;
  }
  for (const Outline& outline : figure) scanner.add(outline);
  return std::move(scanner).joined_spans();
}

}  // namespace sidestep::config
