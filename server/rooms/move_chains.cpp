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

std::string encode_move(const sim::TracedMove& move) {
  const auto corner = [](sim::Fixed origin, int offset) {
    return static_cast<int>(
        std::clamp<std::int64_t>(origin.floor() + offset, -sim::kMaxPixel, sim::kMaxPixel));
  };
  std::string bytes;
  protocol::wire::Writer out{bytes};
  out.write(MoveFields::entity, wire_id(move.born));
  out.write(MoveFields::depth, move.depth);
  out.write(MoveFields::jump, move.kind == sim::MoveKind::kJump);
  out.write(MoveFields::outcome, static_cast<int>(move.result.outcome));
  out.write(MoveFields::from_x, corner(move.from.x, move.bound_offset.x));
  out.write(MoveFields::from_y, corner(move.from.y, move.bound_offset.y));
  out.write(MoveFields::to_x, corner(move.to.x, move.bound_offset.x));
  out.write(MoveFields::to_y, corner(move.to.y, move.bound_offset.y));
  out.write(MoveFields::moved, move.result.moved);
  return bytes;
}

}  // namespace

std::span<const sim::TracedMove> take_chain(std::span<const sim::TracedMove>& moves) {
  std::size_t length = 1;
  while (length < moves.size() && moves[length].depth > 1) ++length;
  return std::exchange(moves, moves.subspan(length)).first(length);
}

std::vector<AddressedMessage> move_chain_messages(std::span<const sim::TracedMove> moves,
                                                  std::span<const sim::EntityId> players,
                                                  std::uint32_t tick) {
  std::map<sim::EntityId, std::vector<std::string>> shown;
  for (const sim::EntityId player : players) shown.try_emplace(player);
  while (!moves.empty()) {
    const std::span<const sim::TracedMove> chain = take_chain(moves);
    std::set<std::vector<std::string>*> concerned;
    for (const sim::TracedMove& move : chain) {
      if (const auto list = shown.find(move.mover); list != shown.end())
        concerned.insert(&list->second);
    }
    for (std::vector<std::string>* list : concerned) {
      for (std::size_t at = 0; at < chain.size() && list->size() < kMostMovesShown; ++at) {
        list->push_back(encode_move(chain[at]));
      }
    }
  }
  std::vector<AddressedMessage> messages;
  for (const auto& [player, list] : shown) {
    if (!list.empty()) messages.push_back({player, move_chain_message(list, tick)});
  }
  return messages;
}

}  // namespace sidestep::server
