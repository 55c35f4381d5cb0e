#include "server/rooms/move_chains.hpp"

#include <algorithm>
#include <set>

#include "server/simulation/frame_builder.hpp"

namespace sidestep::server {
namespace {

constexpr int kMostMovesShown = 32;

static_assert(static_cast<int>(sim::Outcome::kBlocked) == v1::MoveChain::Move::OUTCOME_BLOCKED &&
              static_cast<int>(sim::Outcome::kRefused) == v1::MoveChain::Move::OUTCOME_REFUSED);

void write_move(const sim::TracedMove& move, v1::MoveChain::Move& out) {
  const auto corner = [](sim::Fixed origin, int offset) {
    return static_cast<int>(
        std::clamp<std::int64_t>(origin.floor() + offset, -sim::kMaxPixel, sim::kMaxPixel));
  };
  out.set_entity(wire_id(move.born));
  out.set_depth(move.depth);
  out.set_jump(move.kind == sim::MoveKind::kJump);
  out.set_outcome(static_cast<v1::MoveChain::Move::Outcome>(move.result.outcome));
  out.set_from_x(corner(move.from.x, move.bound_offset.x));
  out.set_from_y(corner(move.from.y, move.bound_offset.y));
  out.set_to_x(corner(move.to.x, move.bound_offset.x));
  out.set_to_y(corner(move.to.y, move.bound_offset.y));
  out.set_moved(move.result.moved);
}

}  // namespace

std::span<const sim::TracedMove> take_chain(std::span<const sim::TracedMove>& moves) {
  std::size_t length = 1;
  while (length < moves.size() && moves[length].depth > 1) ++length;
  return std::exchange(moves, moves.subspan(length)).first(length);
}

void write_move_chains(std::span<const sim::TracedMove> moves,
                       std::map<sim::EntityId, v1::MoveChain>& chains) {
  while (!moves.empty()) {
    const std::span<const sim::TracedMove> taken = take_chain(moves);
    std::set<v1::MoveChain*> concerned;
    for (const sim::TracedMove& move : taken) {
      const auto chain = chains.find(move.mover);
      if (chain != chains.end()) concerned.insert(&chain->second);
    }
    for (v1::MoveChain* chain : concerned) {
      for (std::size_t at = 0; at < taken.size() && chain->moves_size() < kMostMovesShown; ++at) {
        write_move(taken[at], *chain->add_moves());
      }
    }
  }
}

}  // namespace sidestep::server
