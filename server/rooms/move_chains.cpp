#include "server/rooms/move_chains.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "protocol/wire/writer.hpp"
#include "server/simulation/frame_builder.hpp"

namespace sidestep::server {
namespace {

using MoveFields = protocol::schema::MoveChain::Move;

constexpr std::size_t kMostMovesShown = 32;

static_assert(static_cast<int>(sim::Outcome::kBlocked) == MoveFields::OUTCOME_BLOCKED &&
              static_cast<int>(sim::Outcome::kRefused) == MoveFields::OUTCOME_REFUSED);

std::string encode_move(const sim::TracedMove& move, int depth) {
  const auto corner = [](sim::Fixed origin, int offset) {
    return static_cast<int>(
        std::clamp<std::int64_t>(origin.floor() + offset, -sim::kMaxPixel, sim::kMaxPixel));
  };
  std::string bytes;
  protocol::wire::Writer out{bytes};
  out.write(MoveFields::entity, wire_id(move.born));
  out.write(MoveFields::depth, depth);
  out.write(MoveFields::jump, move.kind == sim::MoveKind::kJump);
  out.write(MoveFields::outcome, static_cast<int>(move.result.outcome));
  out.write(MoveFields::from_x, corner(move.from.x, move.bound_offset.x));
  out.write(MoveFields::from_y, corner(move.from.y, move.bound_offset.y));
  out.write(MoveFields::to_x, corner(move.to.x, move.bound_offset.x));
  out.write(MoveFields::to_y, corner(move.to.y, move.bound_offset.y));
  out.write(MoveFields::moved, move.result.moved);
  return bytes;
}

/// The moves that a hidden one set off take its place, so that no depth gives it away.
void list_moves(std::span<const sim::TracedMove> chain, auto may_show,
                std::vector<std::string>& list) {
  std::vector<int> shown_depths;  // Of the shown moves that are under way.
  for (const sim::TracedMove& move : chain) {
    if (list.size() >= kMostMovesShown) return;
    while (!shown_depths.empty() && shown_depths.back() >= move.depth) shown_depths.pop_back();
    if (!may_show(move.mover)) continue;
    shown_depths.push_back(move.depth);
    list.push_back(encode_move(move, static_cast<int>(shown_depths.size())));
  }
}

}  // namespace

std::span<const sim::TracedMove> take_chain(std::span<const sim::TracedMove>& moves) {
  std::size_t length = 1;
  while (length < moves.size() && moves[length].depth > 1) ++length;
  return std::exchange(moves, moves.subspan(length)).first(length);
}

std::vector<AddressedMessage> move_chain_messages(std::span<const sim::TracedMove> moves,
                                                  std::span<const sim::EntityId> players,
                                                  const MayKnowOf& may_know_of,
                                                  std::uint32_t tick) {
  std::map<sim::EntityId, std::vector<std::string>> shown;
  for (const sim::EntityId player : players) shown.try_emplace(player);
  while (!moves.empty()) {
    const std::span<const sim::TracedMove> chain = take_chain(moves);
    std::set<sim::EntityId> concerned;
    for (const sim::TracedMove& move : chain) {
      if (shown.contains(move.mover)) concerned.insert(move.mover);
    }
    for (const sim::EntityId player : concerned) {
      list_moves(
          chain, [&](sim::EntityId mover) { return may_know_of(player, mover); }, shown[player]);
    }
  }
  std::vector<AddressedMessage> messages;
  for (const auto& [player, list] : shown) {
    if (!list.empty()) messages.push_back({player, move_chain_message(list, tick)});
  }
  return messages;
}

}  // namespace sidestep::server
