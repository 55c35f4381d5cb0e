#include "tests/sim/reference_board.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <deque>
#include <set>

namespace sidestep::sim {
namespace reference {

/// Axis 0 is x and axis 1 is y.
struct Way {
  int axis = 0;
  int sign = 1;

  [[nodiscard]] Heading heading() const {
    if (axis == 0) return sign > 0 ? Heading::kEast : Heading::kWest;
    return sign > 0 ? Heading::kSouth : Heading::kNorth;
  }
};

struct Rect {
  std::array<int, 2> low{};
  std::array<int, 2> high{};

  [[nodiscard]] Rect after(Way way) const {
    Rect next = *this;
    next.low[way.axis] += way.sign;
    next.high[way.axis] += way.sign;
    return next;
  }
  [[nodiscard]] int shared(const Rect& other, int axis) const {
    return std::max(0,
                    std::min(high[axis], other.high[axis]) - std::max(low[axis], other.low[axis]));
  }
};

struct Body {
  EntitySpec spec;
  Rect rect;
  std::array<std::int64_t, 2> remainder{};
  int last_axis = 0;
  std::uint32_t jumps = 0;
  bool alive = true;
  std::set<Piece> ledger;
};

struct Trip {
  int mover = 0;
  bool cancelled = false;
  std::array<int, 2> net{};
  std::set<Piece> bumped;
};

struct Verdict {
  bool allowed = true;
  std::vector<Piece> obstacles;
};

class PlainBoard : public Board {
 public:
  PlainBoard(const TileMap& map, Referee& referee) : map_{map}, referee_{referee} {}

  void spawn(const EntitySpec& spec, Point at) override {
    bodies_.push_back({spec, {{at.x, at.y}, {at.x + spec.size.width, at.y + spec.size.height}}});
    settle(static_cast<int>(bodies_.size()) - 1);
  }

  bool despawn(int entity) override {
    if (!bodies_[entity].alive) return false;
    bodies_[entity].alive = false;
    for (Trip* trip : trips_) trip->cancelled |= trip->mover == entity;
    settle(entity);
    return true;
  }

  MoveResult slide(int entity, Offset by) override {
    return travel(entity, [&](Trip& trip) { return slide(trip, {by.x.raw, by.y.raw}); });
  }

  MoveResult jump(int entity, Offset by) override {
    return travel(entity, [&](Trip& trip) { return jump(trip, {by.x.raw, by.y.raw}); });
  }

  MoveResult move(int entity, Offset by) override {
    const auto far = [&](Fixed distance, int tile) {
      return std::abs(distance.raw) > tile * Fixed::kOne &&
             std::abs(distance.raw) > bodies_[entity].spec.step_size.raw;
    };
    return far(by.x, map_.tile.width) || far(by.y, map_.tile.height) ? jump(entity, by)
                                                                     : slide(entity, by);
  }

  void set_tile(Cell cell, TileKindId kind) override {
    if (!map_.contains(cell) || tile_at(cell) == kind) return;
    map_.cells[map_.index_of(cell)] = kind;
    std::vector<int> affected;
    for (const Piece& piece : pieces_in(rect_of({-1, cell.row, cell.column}), -1)) {
      if (!piece.is_tile()) affected.push_back(piece.entity);
    }
    for (const int entity : affected) settle(entity);
  }

  [[nodiscard]] TileKindId tile_at(Cell cell) const override {
    return map_.contains(cell) ? map_.cells[map_.index_of(cell)] : kOutside;
  }

  [[nodiscard]] std::vector<Entity> entities() const override {
    std::vector<Entity> living;
    for (std::size_t i = 0; i < bodies_.size(); ++i) {
      const Body& body = bodies_[i];
      if (!body.alive) continue;
      const Motion motion{{{body.remainder[0]}, {body.remainder[1]}},
                          static_cast<Axis>(body.last_axis)};
      living.push_back({{},
                        i,
                        position_of({body.rect.low[0], body.rect.low[1]}),
                        motion,
                        body.jumps,
                        {},
                        body.spec});
    }
    return living;
  }

 private:
  using Amounts = std::array<std::int64_t, 2>;

  // Space

  [[nodiscard]] Rect rect_of(const Piece& piece) const {
    if (!piece.is_tile()) return bodies_[piece.entity].rect;
    const auto [width, height] = map_.tile;
    return {{piece.column * width, piece.row * height},
            {(piece.column + 1) * width, (piece.row + 1) * height}};
  }

  [[nodiscard]] std::set<Piece> pieces_in(const Rect& rect, int except) const {
    std::set<Piece> pieces;
    const auto consider = [&](const Piece& piece) {
      if (rect.shared(rect_of(piece), 0) * rect.shared(rect_of(piece), 1) > 0) pieces.insert(piece);
    };
    const auto [width, height] = map_.tile;
    for (int row = rect.low[1] / height - 1; row <= rect.high[1] / height; ++row) {
      for (int column = rect.low[0] / width - 1; column <= rect.high[0] / width; ++column) {
        consider({-1, row, column, tile_at({column, row})});
      }
    }
    for (int i = 0; i < std::ssize(bodies_); ++i) {
      if (i != except && bodies_[i].alive) consider({i});
    }
    return pieces;
  }

  [[nodiscard]] TileKind kind_of(const Piece& piece) const {
    if (!piece.is_tile()) return {.solid = bodies_[piece.entity].spec.solid};
    return piece.kind == kOutside ? TileKind{} : map_.kinds[piece.kind];
  }

  [[nodiscard]] int solid_pixels(const Piece& piece, const Rect& rect) const {
    const TileKind kind = kind_of(piece);
    const Rect own = rect_of(piece);
    if (!kind.solid) return 0;
    if (!kind.shape) return rect.shared(own, 0) * rect.shared(own, 1);
    return map_.shapes[*kind.shape].count({rect.low[0] - own.low[0], rect.low[1] - own.low[1],
                                           rect.high[0] - own.low[0], rect.high[1] - own.low[1]});
  }

  // Questions and notices

  [[nodiscard]] Verdict ask(int mover, const Rect& from, const Rect& to,
                            std::optional<Heading> heading) const {
    const std::set<Piece> before = pieces_in(from, mover);
    const std::set<Piece> after = pieces_in(to, mover);
    int total_growth = 0;
    for (const Piece& piece : before) {
      const bool usual = !heading || !kind_of(piece).no_exit.contains(*heading);
      if (!after.contains(piece) && !referee_.answer(false, mover, piece, heading, usual)) {
        return {false};
      }
      if (solid_pixels(piece, from) > 0) {
        total_growth += solid_pixels(piece, to) - solid_pixels(piece, from);
      }
    }
    Verdict verdict;
    for (const Piece& piece : after) {
      const int had = solid_pixels(piece, from);
      const bool deeper = bodies_[mover].spec.solid && solid_pixels(piece, to) > had &&
                          (had == 0 || total_growth > 0);
      if (before.contains(piece) && !deeper) continue;
      const bool usual = !deeper && !(heading && kind_of(piece).no_entry.contains(*heading));
      if (piece.kind == kOutside || !referee_.answer(true, mover, piece, heading, usual)) {
        verdict.allowed = false;
        verdict.obstacles.push_back(piece);
      }
    }
    return verdict;
  }

  [[nodiscard]] Verdict ask(const Trip& trip, const Rect& from, Way way) const {
    return ask(trip.mover, from, from.after(way), way.heading());
  }
  [[nodiscard]] Verdict ask(const Trip& trip, Way way) const {
    return ask(trip, bodies_[trip.mover].rect, way);
  }

  void settle(int entity) {
    while (announce_first_difference(entity)) {
    }
  }

  bool announce_first_difference(int entity) {
    Body& body = bodies_[entity];
    const std::set<Piece> truth = body.alive ? pieces_in(body.rect, entity) : std::set<Piece>{};
    for (const Piece piece : body.ledger) {
      if (truth.contains(piece)) continue;
      body.ledger.erase(piece);
      if (!piece.is_tile()) bodies_[piece.entity].ledger.erase({entity});
      referee_.hear(piece.is_tile() ? Notice::kExited : Notice::kUncrossed, entity, piece);
      return true;
    }
    for (const Piece& piece : truth) {
      if (!body.ledger.insert(piece).second) continue;
      if (!piece.is_tile()) bodies_[piece.entity].ledger.insert({entity});
      referee_.hear(piece.is_tile() ? Notice::kEntered : Notice::kCrossed, entity, piece);
      return true;
    }
    return false;
  }

  /// Whether it bumped anything.
  bool bump(Trip& trip, const Verdict& verdict) {
    bool any = false;
    for (const Piece& piece : verdict.obstacles) {
      const bool gone = piece.is_tile() ? tile_at({piece.column, piece.row}) != piece.kind
                                        : !bodies_[piece.entity].alive;
      if (trip.cancelled || gone || !trip.bumped.insert(piece).second) continue;
      any = true;
      referee_.hear(Notice::kBumped, trip.mover, piece);
    }
    return any;
  }

  template <class Ask>
  bool try_twice(Trip& trip, Ask ask_again) {
    for (int attempt = 0; attempt < 2; ++attempt) {
      const Verdict verdict = ask_again();
      if (verdict.allowed) return true;
      if (!bump(trip, verdict) || trip.cancelled) break;
    }
    return false;
  }

  bool allowed(Trip& trip, Way way) {
    return try_twice(trip, [&] { return ask(trip, way); });
  }

  void take(Trip& trip, Way way) {
    bodies_[trip.mover].rect = bodies_[trip.mover].rect.after(way);
    trip.net[way.axis] += way.sign;
    settle(trip.mover);
  }

  // Moves

  template <class Go>
  MoveResult travel(int entity, Go go) {
    if (trips_.empty()) started_ = 0;
    if (!bodies_[entity].alive || trips_.size() == 32 || started_ == 1024)
      return {Outcome::kRefused};
    ++started_;
    for (Trip* other : trips_) {
      if (other->mover != entity) continue;
      other->cancelled = true;
      bodies_[entity].remainder = {};
    }
    Trip trip{entity};
    trips_.push_back(&trip);
    const Outcome outcome = go(trip) ? Outcome::kDone : Outcome::kBlocked;
    trips_.pop_back();
    return {trip.cancelled ? Outcome::kCancelled : outcome,
            std::max(std::abs(trip.net[0]), std::abs(trip.net[1]))};
  }

  bool jump(Trip& trip, Amounts by) {
    Body& body = bodies_[trip.mover];
    const int x = static_cast<int>(by[0] / Fixed::kOne);
    const int y = static_cast<int>(by[1] / Fixed::kOne);
    const Rect to{{body.rect.low[0] + x, body.rect.low[1] + y},
                  {body.rect.high[0] + x, body.rect.high[1] + y}};
    const Verdict verdict = ask(trip.mover, body.rect, to, std::nullopt);
    bump(trip, verdict);
    if (!verdict.allowed) return false;
    body.rect = to;
    body.remainder = {};
    ++body.jumps;
    trip.net = {x, y};
    settle(trip.mover);
    return true;
  }

  bool slide(Trip& trip, Amounts by) {
    Body& body = bodies_[trip.mover];
    Amounts whole{};
    for (const int axis : {0, 1}) {
      whole[axis] = std::abs((body.remainder[axis] + by[axis]) / Fixed::kOne);
      body.remainder[axis] = (body.remainder[axis] + by[axis]) % Fixed::kOne;
    }
    const std::array ways{Way{0, by[0] > 0 ? 1 : -1}, Way{1, by[1] > 0 ? 1 : -1}};
    Amounts taken{};
    if (by[0] != 0 && by[1] != 0) {
      taken = body.spec.edge_slide ? slide_along_edges(trip, ways, whole)
                                   : slide_until_refused(trip, ways, whole);
    } else if (by[0] != 0 || by[1] != 0) {
      const int axis = body.last_axis = by[0] != 0 ? 0 : 1;
      taken[axis] = slide_straight(trip, ways[axis], whole[axis]);
    }
    for (const int axis : {0, 1}) {
      if (taken[axis] < whole[axis] && !trip.cancelled) body.remainder[axis] = 0;
    }
    return taken == whole;
  }

  // Diagonal slides

  struct Due {
    std::int64_t time = 0;  ///< k/n, times both n.
    int axis = 0;
  };

  [[nodiscard]] std::vector<Due> timetable(const Body& body, Amounts whole) const {
    const int bias =
        body.spec.bias == Bias::kLastAxis ? body.last_axis : static_cast<int>(body.spec.bias);
    std::vector<Due> steps;
    for (const int axis : {bias, 1 - bias}) {
      for (int k = 0; k < whole[axis]; ++k) {
        steps.push_back({k * std::max<std::int64_t>(whole[1 - axis], 1), axis});
      }
    }
    std::ranges::stable_sort(steps, {}, &Due::time);
    return steps;
  }

  Amounts slide_along_edges(Trip& trip, std::array<Way, 2> ways, Amounts whole) {
    Body& body = bodies_[trip.mover];
    Amounts taken{};
    std::array<bool, 2> owed{};
    for (const int axis : {0, 1}) {
      owed[axis] = whole[axis] == 0 && !ask(trip, ways[axis]).allowed &&
                   body.remainder[axis] * ways[axis].sign > 0;
    }
    const auto attempt = [&](int axis) {
      owed[axis] = !allowed(trip, ways[axis]);
      if (owed[axis]) return;
      if (whole[axis] == 0) body.remainder[axis] -= ways[axis].sign * Fixed::kOne;
      if (whole[axis] != 0) ++taken[axis];
      take(trip, ways[axis]);
    };
    for (const auto [time, axis] : timetable(body, whole)) {
      if (trip.cancelled || owed[axis]) continue;
      attempt(axis);
      if (!trip.cancelled && !owed[axis] && owed[1 - axis]) attempt(1 - axis);
    }
    return taken;
  }

  Amounts slide_until_refused(Trip& trip, std::array<Way, 2> ways, Amounts whole) {
    const Body& body = bodies_[trip.mover];
    Amounts taken{};
    for (const int axis : {0, 1}) {
      if (whole[axis] == 0 && whole[1 - axis] > 0 && !allowed(trip, ways[axis])) return taken;
    }
    const std::vector<Due> steps = timetable(body, whole);
    for (std::size_t i = 0; i < steps.size() && !trip.cancelled; ++i) {
      const Way way = ways[steps[i].axis];
      const auto ask_pair = [&] {
        const Verdict first = ask(trip, way);
        return first.allowed ? ask(trip, body.rect.after(way), ways[1 - way.axis]) : first;
      };
      const bool pair = i + 1 < steps.size() && steps[i + 1].time == steps[i].time;
      if ((pair && !try_twice(trip, ask_pair)) || !allowed(trip, way)) break;
      ++taken[way.axis];
      take(trip, way);
    }
    return taken;
  }

  // Straight slides

  /// The lowest and highest sides, across the way, of what stands in it.
  [[nodiscard]] std::array<int, 2> sides_of(const Piece& piece, const Rect& to, Way way) const {
    const int across = 1 - way.axis;
    const Rect own = rect_of(piece);
    std::vector<int> solid;
    for (int at = own.low[across]; at < own.high[across] && kind_of(piece).shape; ++at) {
      Rect pixel;
      pixel.low[way.axis] = way.sign > 0 ? to.high[way.axis] - 1 : to.low[way.axis];
      pixel.low[across] = at;
      pixel.high = {pixel.low[0] + 1, pixel.low[1] + 1};
      if (solid_pixels(piece, pixel) > 0) solid.push_back(at);
    }
    if (solid.empty()) return {own.low[across], own.high[across]};
    return {solid.front(), solid.back() + 1};
  }

  [[nodiscard]] std::optional<Way> way_round(const Trip& trip, Way way,
                                             const Verdict& refusal) const {
    const Body& body = bodies_[trip.mover];
    if (refusal.obstacles.empty()) return std::nullopt;
    const int across = 1 - way.axis;
    int from_low = INT32_MIN;
    int from_high = INT32_MIN;
    for (const Piece& piece : refusal.obstacles) {
      const auto [low, high] = sides_of(piece, body.rect.after(way), way);
      from_low = std::max(from_low, high - body.rect.low[across]);
      from_high = std::max(from_high, body.rect.high[across] - low);
    }
    const EdgeLips lips = body.spec.lips[way.heading()];
    const bool by_low = from_low > 0 && from_low <= lips.low;
    const bool by_high = from_high > 0 && from_high <= lips.high;
    if (by_low == by_high) return std::nullopt;
    const Way side{across, by_low ? 1 : -1};
    Rect rect = body.rect;
    for (int i = 0; i < (by_low ? from_low : from_high); ++i) {
      if (!ask(trip, rect, side).allowed) return std::nullopt;
      rect = rect.after(side);
    }
    return ask(trip, rect, way).allowed ? std::optional{side} : std::nullopt;
  }

  std::int64_t slide_straight(Trip& trip, Way way, std::int64_t whole) {
    std::int64_t taken = 0;
    std::int64_t sideways = whole;
    bool tried_twice = false;
    while (taken < whole && !trip.cancelled) {
      const Verdict verdict = ask(trip, way);
      if (verdict.allowed) {
        ++taken;
        tried_twice = false;
        take(trip, way);
      } else if (const std::optional<Way> side = way_round(trip, way, verdict)) {
        if (sideways-- == 0) break;
        take(trip, *side);
      } else {
        if (!bump(trip, verdict) || tried_twice) break;
        tried_twice = true;
      }
    }
    return taken;
  }

  TileMap map_;
  Referee& referee_;
  std::deque<Body> bodies_;
  std::vector<Trip*> trips_;
  int started_ = 0;
};

}  // namespace reference

std::unique_ptr<Board> make_reference_board(const TileMap& map, Referee& referee) {
  return std::make_unique<reference::PlainBoard>(map, referee);
}

}  // namespace sidestep::sim
