#include "server/sessions/state_stream.hpp"

#include <algorithm>

#include "server/sessions/session.hpp"

namespace sidestep::server {
namespace {

// A 64th of the default limit. With a higher one, more would only stand in the way of snapshots.
constexpr std::size_t kLongestShortChange = 4096;
constexpr std::size_t kLongestPartBytes = 512;
// In short changes. Eight of those would congest the room.
constexpr std::size_t kWidestWindow = 4;
constexpr std::size_t kLongestBacklog = 6;

}  // namespace

StateStream::StateStream(std::size_t queue_limit, bool is_link_reliable)
    : short_bytes_{std::min(queue_limit / 64, kLongestShortChange)},
      window_bytes_{kWidestWindow * short_bytes_},
      pace_bytes_{is_link_reliable ? 0 : window_bytes_} {}

void StateStream::offer(TableId id, const SharedVersion& version, std::uint32_t tick) {
  Copy& copy = copies_[id];
  copy.tick = tick;
  want(id, copy, version);
}

void StateStream::withdraw_other_entities(std::uint32_t tick) {
  const std::size_t count = copies_.size();
  constexpr protocol::Scope kScope = protocol::Scope::SCOPE_ENTITY;
  for (auto at = copies_.lower_bound({kScope}); at != copies_.end() && at->first.scope == kScope;) {
    Copy& copy = at->second;
    if (copy.tick != tick) want(at->first, copy, nullptr);
    copy.tick = tick;
    at = copy.held || copy.wanted ? std::next(at) : copies_.erase(at);
  }
  if (copies_.size() < count)
    std::erase_if(due_, [&](TableId id) { return !copies_.contains(id); });
}

void StateStream::want(TableId id, Copy& copy, const SharedVersion& version) {
  if (copy.wanted == version) return;
  copy.wanted = version;
  if (!std::exchange(copy.is_due, true)) due_.push_back(id);
  const bool is_under_way = transfer_ && transfer_->id == id;
  if (!version || (is_under_way && transfer_->version->team != version->team)) {
    // The rest of a table that the client may no longer see would only hold others up.
    if (is_under_way) transfer_.reset();
    copy.is_long = false;
  }
}

// On a reliable link, snapshots wait behind whatever was sent before them. So parts start slowly,
// and gather pace only for as long as snapshots are not late.
void StateStream::adapt(Session& session, Time now) {
  const ClientLink& link = session.link();
  if (!link.is_reliable()) return;
  const std::size_t wider = window_bytes_ + short_bytes_ / 64;
  window_bytes_ = link.keeps_up() ? std::min(wider, kWidestWindow * short_bytes_) : 0;
  delay_.update(session.snapshots().tick(), session.acked_tick(), now);
  const std::size_t faster = transfer_ ? pace_bytes_ + short_bytes_ / 32 : short_bytes_ / 4;
  pace_bytes_ = delay_.is_late() ? 0 : std::min(faster, window_bytes_);
}

void StateStream::send(Session& session, ChangeCache& cache) {
  for (std::size_t turns = due_.size(); turns > 0 && !session.is_cut(); --turns) {
    // If other messages keep the queue long, a trickle goes on, with one message in it at a time.
    if (session.outbox().waiting_bytes() > kLongestBacklog * short_bytes_ &&
        session.link().delivered_bytes() < message_mark_) {
      return;
    }
    const TableId id = due_.front();
    due_.pop_front();
    Copy& copy = copies_.at(id);
    serve(id, copy, session, cache);
    copy.is_due = copy.held != copy.wanted || (transfer_ && transfer_->id == id);
    if (copy.is_due) due_.push_back(id);
  }
}

void StateStream::serve(TableId id, Copy& copy, Session& session, ChangeCache& cache) {
  if (!transfer_ || transfer_->id != id) {
    if (copy.held == copy.wanted || (transfer_ && copy.is_long)) return;
    const SharedMessage& message = cache.message(id, copy.held, copy.wanted, copy.tick);
    copy.is_long = message && copy.wanted && message->size() > short_bytes_ &&
                   session.outbox().waiting_bytes() + message->size() > window_bytes_;
    if (!copy.is_long) {
      if (message) tell(session, message);
      copy.held = copy.wanted;
      return;
    }
    if (transfer_) return;
    transfer_ = Transfer{id, copy.wanted, message};
  }
  if (!send_parts(session)) return;
  copy.held = std::move(transfer_->version);
  copy.is_long = false;
  transfer_.reset();
}

bool StateStream::send_parts(Session& session) {
  const std::string_view whole = *transfer_->message;
  std::size_t& sent = transfer_->sent_bytes;
  const auto has_space = [&] {
    const std::size_t waiting = session.outbox().waiting_bytes();
    return waiting == 0 || waiting < pace_bytes_ || session.link().delivered_bytes() >= part_mark_;
  };
  while (sent < whole.size() && !session.is_cut() && has_space()) {
    const std::string_view data = whole.substr(sent, std::min(short_bytes_, kLongestPartBytes));
    tell(session, state_part_message(data, sent == 0, sent + data.size() == whole.size()));
    sent += data.size();
    part_mark_ = message_mark_;
  }
  return sent == whole.size();
}

void StateStream::tell(Session& session, const SharedMessage& message) {
  session.tell(message);
  message_mark_ = session.link().delivered_bytes() + session.outbox().waiting_bytes();
}

}  // namespace sidestep::server
