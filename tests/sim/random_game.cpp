#include "tests/sim/random_game.hpp"

#include <algorithm>
#include <array>

namespace sidestep::sim {
namespace {

constexpr int kGameEntityKinds = 3;

std::string name_of_piece(const Piece& piece) {
  if (!piece.is_tile()) return "e" + std::to_string(piece.entity);
  return std::to_string(piece.column) + "," + std::to_string(piece.row) + ":" +
         std::to_string(static_cast<int>(piece.kind));
}

std::string describe_notice(Notice notice, int mover, const Piece& piece) {
  constexpr std::array kNames{"exited ", "uncrossed ", "entered ", "crossed ", "bumped "};
  return kNames[static_cast<std::size_t>(notice)] + name_of_piece({mover}) + " " +
         name_of_piece(piece) + "\n";
}

/// Two entities make one pair, whichever of them moved.
std::pair<int, Piece> pair_of(int entity, const Piece& piece) {
  if (piece.is_tile() || entity < piece.entity) return {entity, piece};
  return {piece.entity, Piece{entity}};
}

}  // namespace

RandomGame::RandomGame(std::uint64_t seed, Options options) : random_{seed}, options_{options} {
  map_.tile = one_in(3) ? Size{16, 16} : Size{random_.between(5, 24), random_.between(5, 24)};
  map_.first = {random_.between(-9, 2), random_.between(-9, 2)};
  map_.columns = random_.between(4, 12);
  map_.rows = random_.between(4, 12);
  make_kinds();
  make_map();

  // The engine takes its short cuts where nothing listens, so some games are deaf in part.
  const int hearing = random_.between(0, 3);
  const auto listens = [&] { return random_.between(1, 3) <= hearing; };
  for (std::size_t i = 0; i <= map_.kinds.size(); ++i) heard_tiles_.push_back(listens());
  for (int i = 0; i < kGameEntityKinds; ++i) heard_entities_.push_back(listens());
  calm_ = std::array{1, 3, 8, 30}[random_.below(4)];
}

void RandomGame::make_kinds() {
  const auto any_heading = [&] { return static_cast<Heading>(random_.below(4)); };
  const auto [width, height] = map_.tile;
  map_.kinds = {{}, {.solid = true}, {.solid = true}, {}, {}, {}};
  map_.kinds[4].no_entry.add(any_heading());
  map_.kinds[5].no_exit.add(any_heading());

  map_.shapes.assign(2, Shape{map_.tile});
  for (int y = 0; y < height; ++y) map_.shapes[0].fill({0, y, y * width / height, y + 1});
  map_.shapes[1].fill(
      box_at({random_.between(0, width - 1), random_.between(0, height - 1)}, {4, 3}));
  map_.kinds.push_back({.solid = true, .shape = 0});
  map_.kinds.push_back({.solid = true, .shape = 1});

  if (!options_.slopes_and_triggers) return;
  map_.kinds.push_back({.behaviour = Redirect{any_heading(), random_.between(0, 40)}});
  for (int i = 0; i < 2; ++i) {
    const Box pad = box_of(any_cell(), map_.tile);
    map_.kinds.push_back({.behaviour = Teleport{{pad.left, pad.top}}});
  }
}

void RandomGame::make_map() {
  const int openness = random_.between(2, 10);
  for (int i = 0; i < map_.columns * map_.rows; ++i) {
    map_.cells.push_back(
        one_in(openness) ? static_cast<TileKindId>(random_.below(map_.kinds.size())) : 0);
  }
}

Cell RandomGame::any_cell() {
  return {map_.first.column + random_.between(0, map_.columns - 1),
          map_.first.row + random_.between(0, map_.rows - 1)};
}

Offset RandomGame::any_offset() {
  const auto any_distance = [&] {
    const int reach = std::array{1, 4, 4, 12, 30, 150}[random_.below(6)];
    const int parts = one_in(2) ? 1 : 8;
    return Fixed{random_.between(-reach * parts, reach * parts) * Fixed::kOne / parts};
  };
  Offset by{any_distance(), any_distance()};
  if (one_in(6)) by.y = one_in(2) ? by.x : -by.x;
  if (one_in(2)) (one_in(2) ? by.x : by.y) = {};
  return by;
}

int RandomGame::any_entity() {
  const std::vector<Entity> living = board_->entities();
  if (living.empty() || one_in(30)) return static_cast<int>(random_.below(kinds_.size()));
  return static_cast<int>(living[random_.below(living.size())].born);
}

void RandomGame::spawn() {
  const int largest = one_in(15) ? 80 : 20;
  EntitySpec spec{.size = {random_.between(1, largest), random_.between(1, largest)},
                  .kind = static_cast<EntityKindId>(random_.below(kGameEntityKinds)),
                  .solid = !one_in(4),
                  .edge_slide = !one_in(3),
                  .bias = static_cast<Bias>(random_.below(3)),
                  .step_size = Fixed::from_pixels(random_.between(0, 40))};
  if (one_in(4)) spec.size = map_.tile;
  if (!options_.slopes_and_triggers) spec.slope_limit = 0;
  if (one_in(2)) {
    for (EdgeLips& lips : spec.lips.edges) lips = {random_.between(0, 14), random_.between(0, 14)};
  }
  const Box cell = box_of(any_cell(), map_.tile);
  const int scatter = one_in(2) ? 0 : 8;
  const Point at{cell.left + random_.between(-scatter, scatter),
                 cell.top + random_.between(-scatter, scatter)};
  kinds_.push_back(spec.kind);
  placing_ = true;
  board_->spawn(spec, at);
}

void RandomGame::act(int entity) {
  const int choice = random_.between(1, 100);
  if (choice <= 88) {
    const Offset by = any_offset();
    const auto verb = choice <= 70 ? &Board::slide : choice <= 80 ? &Board::jump : &Board::move;
    log_ += (choice <= 70   ? "slide e"
             : choice <= 80 ? "jump e"
                            : "move e") +
            std::to_string(entity) + " by " + std::to_string(by.x.raw) + " " +
            std::to_string(by.y.raw) + "\n";
    const MoveResult result = (board_->*verb)(entity, by);
    constexpr std::array kOutcomes{"done ", "blocked ", "cancelled ", "refused "};
    log_ +=
        kOutcomes[static_cast<std::size_t>(result.outcome)] + std::to_string(result.moved) + "\n";
  } else if (choice <= 91) {
    log_ += board_->despawn(entity) ? "despawned\n" : "already gone\n";
  } else if (choice <= 94 && board_->entities().size() < 16) {
    spawn();
  } else {
    const Cell cell = any_cell();
    placing_ = true;
    board_->set_tile(cell, static_cast<TileKindId>(random_.below(map_.kinds.size())));
  }
  check_solids();
}

void RandomGame::start(Board& board) {
  board_ = &board;
  for (int count = random_.between(2, 10); count > 0; --count) {
    spawn();
    check_solids();
  }
}

std::string RandomGame::play_turn() {
  actions_left_ = 45;
  act(any_entity());

  Pairs truth = overlapping(false);
  std::erase_if(truth, [&](const auto& pair) { return !is_always_heard(pair.first, pair.second); });
  if (truth != announced_) ledger_faults_ += "the ledger is not the truth after:\n" + log_;

  for (const Entity& entity : board_->entities()) {
    for (const std::int64_t field :
         {static_cast<std::int64_t>(entity.born), entity.position.x.floor(),
          entity.position.y.floor(), entity.motion.remainder.x.raw, entity.motion.remainder.y.raw,
          static_cast<std::int64_t>(entity.motion.last_axis), std::int64_t{entity.jumps}}) {
      log_ += std::to_string(field) + " ";
    }
    log_ += "\n";
  }
  return std::exchange(log_, {});
}

bool RandomGame::answer(bool entering, int mover, const Piece& piece,
                        std::optional<Heading> heading, bool usual) const {
  if (!is_heard(piece)) return usual;
  std::uint64_t whim = mood_;
  for (const int part : {int{entering}, mover, piece.entity, piece.row, piece.column,
                         heading ? static_cast<int>(*heading) : -1}) {
    whim = Random{whim + part}.next();
  }
  if (usual) return whim % 25 != 0;
  return options_.solids_may_yield && whim % 8 == 0;
}

void RandomGame::hear(Notice notice, int mover, const Piece& piece) {
  if (!is_heard(piece)) return;
  log_ += describe_notice(notice, mover, piece);
  check_notice(notice, mover, piece);
  check_solids();
  const bool bumped = notice == Notice::kBumped;
  if (bumped && one_in(3)) ++mood_;
  if (!one_in(bumped ? std::min(calm_, 3) : calm_)) return;
  for (int count = random_.between(1, 2); count > 0 && actions_left_ > 0; --count) {
    --actions_left_;
    const int whom = random_.between(0, 2);
    act(whom == 0 ? mover : whom == 1 && !piece.is_tile() ? piece.entity : any_entity());
  }
}

bool RandomGame::is_heard(const Piece& piece) const {
  if (!piece.is_tile()) return heard_entities_[kinds_[piece.entity]];
  return piece.kind == kOutside ? heard_tiles_.back() : heard_tiles_[piece.kind];
}

/// The notices between two entities go to whichever did not move.
bool RandomGame::is_always_heard(int entity, const Piece& piece) const {
  return is_heard(piece) && (piece.is_tile() || is_heard({entity}));
}

RandomGame::Pairs RandomGame::overlapping(bool only_solids) const {
  Pairs pairs;
  const std::vector<Entity> living = board_->entities();
  for (const Entity& entity : living) {
    if (only_solids && !entity.spec.solid) continue;
    const int number = static_cast<int>(entity.born);
    const Box box = entity.box();
    for (const Entity& other : living) {
      if (other.born > entity.born && overlaps(box, other.box()) &&
          (other.spec.solid || !only_solids)) {
        pairs.insert({number, {static_cast<int>(other.born)}});
      }
    }
    const auto covers_wall = [&](Cell cell, TileKindId id) {
      if (id == kOutside || !map_.kinds[id].solid) return false;
      const Box tile = box_of(cell, map_.tile);
      const Box local = box_at({box.left - tile.left, box.top - tile.top}, entity.spec.size);
      return !map_.kinds[id].shape || map_.shapes[*map_.kinds[id].shape].count(local) > 0;
    };
    const Cell first = cell_of({box.left, box.top}, map_.tile);
    const Cell last = cell_of({box.right - 1, box.bottom - 1}, map_.tile);
    for (int row = first.row; row <= last.row; ++row) {
      for (int column = first.column; column <= last.column; ++column) {
        const TileKindId kind = board_->tile_at({column, row});
        if (!only_solids || covers_wall({column, row}, kind)) {
          pairs.insert({number, {-1, row, column, kind}});
        }
      }
    }
  }
  return pairs;
}

void RandomGame::check_notice(Notice notice, int mover, const Piece& piece) {
  if (notice == Notice::kBumped) return;
  const bool arrival = notice == Notice::kEntered || notice == Notice::kCrossed;
  const std::pair<int, Piece> pair = pair_of(mover, piece);
  if (overlapping(false).contains(pair) != arrival) {
    ledger_faults_ += "untrue: " + describe_notice(notice, mover, piece);
  }
  if (!is_always_heard(mover, piece)) return;
  if (arrival ? !announced_.insert(pair).second : announced_.erase(pair) == 0) {
    ledger_faults_ += "out of turn: " + describe_notice(notice, mover, piece);
  }
}

void RandomGame::check_solids() {
  Pairs stuck = overlapping(true);
  if (!std::exchange(placing_, false) && !std::ranges::includes(stuck_solids_, stuck)) {
    solid_faults_ += "solids came to overlap after:\n" + log_;
  }
  stuck_solids_ = std::move(stuck);
}

}  // namespace sidestep::sim
