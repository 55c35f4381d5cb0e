#include <algorithm>
#include <iterator>
#include <vector>

#include "config/maps/raster/raster.hpp"

namespace sidestep::config {
namespace {

/// The parts of each box's top row that no earlier box is over. They must come from the top down.
void add_open_tops(const std::vector<sim::Box>& boxes, std::vector<sim::Box>& tops) {
  std::map<int, int> shaded;  // From left to right. No two touch.
  for (const sim::Box& box : boxes) {
    auto span = shaded.upper_bound(box.left);
    if (span != shaded.begin() && std::prev(span)->second >= box.left) --span;
    int left = box.left;
    int open_from = box.left;
    for (; span != shaded.end() && span->first <= box.right; span = shaded.erase(span)) {
      if (open_from < span->first) tops.push_back({open_from, box.top, span->first, box.top + 1});
      left = std::min(left, span->first);
      open_from = span->second;
    }
    if (open_from < box.right) tops.push_back({open_from, box.top, box.right, box.top + 1});
    shaded[left] = std::max(open_from, box.right);
  }
}

/// Cuts a line at each bend where it turns back from east to west, or from west to east.
void add_flights(const std::vector<Vec>& points, std::vector<Figure>& flights) {
  Outline flight{Outline::Form::kLine, {points[0]}};
  double way = 0;
  for (std::size_t i = 1; i < points.size(); ++i) {
    const double across = points[i].x - points[i - 1].x;
    if (across * way < 0) {
      flights.push_back({flight});
      flight.points = {points[i - 1]};
    }
    if (across != 0) way = across;
    flight.points.push_back(points[i]);
  }
  flights.push_back({flight});
}

/// The parts that each have a top of their own: every flight of an open line, and all the rest.
std::vector<Figure> storeys_of(const Figure& figure) {
  std::vector<Figure> storeys;
  Figure rest;
  for (const Outline& outline : figure) {
    if (outline.form == Outline::Form::kLine && outline.points.front() != outline.points.back()) {
      add_flights(outline.points, storeys);
    } else {
      rest.push_back(outline);
    }
  }
  if (!rest.empty()) storeys.push_back(std::move(rest));
  return storeys;
}

}  // namespace

std::map<std::pair<int, int>, SkylinePiece> Raster::skyline(const Figure& figure) const {
  std::vector<sim::Box> tops;
  for (const Figure& storey : storeys_of(figure)) {
    const std::vector<sim::Box> boxes = scan(storey);
    spend(128 + 32 * boxes.size());
    add_open_tops(boxes, tops);
  }
  std::map<std::pair<int, int>, SkylinePiece> pieces;
  const auto is_level = [&](const sim::Box& top) { return top.top == tops[0].top; };
  if (std::ranges::all_of(tops, is_level)) return pieces;
  for (const sim::Box& top : tops) {
    const int row = sim::tile_of(top.top, tile.height);
    const int y = top.top - row * tile.height;
    for (int column = sim::tile_of(top.left, tile.width); column * tile.width < top.right;
         ++column) {
      auto piece = pieces.find({column, row});
      if (piece == pieces.end()) {
        spend(128 + std::size_t{8} * (tile.width / 64 + 1) * tile.height);
        piece = pieces.emplace(std::pair{column, row}, SkylinePiece{sim::Shape{tile}, y}).first;
      }
      piece->second.top = std::min(piece->second.top, y);
      const int left = column * tile.width;
      piece->second.pixels.fill({top.left - left, y, top.right - left, y + 1});
    }
  }
  return pieces;
}

}  // namespace sidestep::config
