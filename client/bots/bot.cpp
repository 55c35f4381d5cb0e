#include "client/bots/bot.hpp"

#include <algorithm>
#include <utility>

namespace sidestep::client {

Bot::Bot(Io& io, const Seat& seat, const protocol::WorldData& world, const BotOptions& options,
         Tally& tally)
    : connection_{io,
                  seat,
                  options.transport,
                  world,
                  [this](Session::Read read, Time now) { on_packet(read, now); },
                  options.faults},
      is_referee_{options.referee},
      tactics_{options.faults.seed, options.behaviour},
      pilot_{options.pilot},
      tally_{tally} {
  Session& session = connection_.session();
  if (options.plain) session.keep_plain();
  if (pilot_ == nullptr) {
    if (!is_referee_ && !tactics_.needs_view(world))
      session.skim(options.behaviour == BotBehaviour::kCrowd);
  } else if (session.predict()) {
    pilot_->take_seat(seat, session);
  } else {
    throw Error{"bad_response", "a scripted bot needs a server of its own release"};
  }
}

void Bot::leave() {
  pilot_ = nullptr;
  connection_.leave();
}

void Bot::take_turn(Time now) {
  Session& session = connection_.session();
  if (connection_.joined() && !is_referee_) connection_.collect(now);
  if (connection_.joined() && !session.ending() && !session.paused() &&
      !rests_.is_due(session.tick_length(), session.input_interval(), session.input_depth())) {
    session.add_input(pilot_ != nullptr ? pilot_->take_turn() : tactics_.next(session), now);
    if (is_referee_) sent_at_.push_back(now);
    if (measured_from_) ++tally_.measured.inputs;
  }
  connection_.update(now);
}

void Bot::count_feats(const std::vector<v1::ServerMessage>& messages) {
  const Session& session = connection_.session();
  const protocol::EntityState* self = session.self();
  if (self == nullptr) return;
  const bool changed = std::exchange(move_state_, self->status.move) != self->status.move;
  if (changed && session.move_state(*self) == "jump") ++tally_.jumps;
  tally_.hits += std::ranges::count_if(messages, [&](const v1::ServerMessage& message) {
    return message.hit().attacker() == self->id &&
           message.hit().outcome() == v1::Hit::OUTCOME_LANDED;
  });
}

void Bot::on_packet(Session::Read read, Time now) {
  Session& session = connection_.session();
  std::vector<v1::ServerMessage> messages = session.take_messages();
  referee_.watch(session, read, messages);
  if (session.world().abilities[sim::kPlayerKind].buttons != 0) count_feats(messages);
  if (pilot_ != nullptr) pilot_->hear(std::move(messages));
  const std::uint64_t bytes = connection_.bytes_received() - bytes_seen_;
  bytes_seen_ += bytes;
  tally_.this_second.bytes += bytes;
  if (read == Session::Read::kSnapshot) count_snapshot(bytes, now);
}

void Bot::count_snapshot(std::uint64_t packet_bytes, Time now) {
  const std::uint32_t tick = connection_.session().view().tick();
  Measurement& measured = tally_.measured;
  ++tally_.this_second.snapshots;
  if (last_tick_ != 0) {
    if (is_referee_) time_snapshot(now);
    measured.largest_packet_bytes = std::max(measured.largest_packet_bytes, packet_bytes);
    tally_.fewest_ticks_between_snapshots =
        std::min(tally_.fewest_ticks_between_snapshots, tick - last_tick_);
  }
  if (measured_from_) {
    ++measured_snapshots_;
    ++measured.snapshots;
    measured.ticks += tick - last_tick_;
    measured.bytes += bytes_seen_ - bytes_at_last_snapshot_;
  }
  last_snapshot_at_ = now;
  last_tick_ = tick;
  bytes_at_last_snapshot_ = bytes_seen_;
}

void Bot::time_snapshot(Time now) {
  tally_.this_second.snapshot_gap.add(now - last_snapshot_at_);
  tally_.measured.snapshot_gap.add(now - last_snapshot_at_);
  for (; acked_ < connection_.session().last_applied_input(); ++acked_) {
    tally_.this_second.input_to_ack.add(now - sent_at_.front());
    tally_.measured.input_to_ack.add(now - sent_at_.front());
    sent_at_.pop_front();
  }
}

std::optional<Ending> Bot::ending(Time now) const {
  constexpr std::chrono::seconds kLongestSilence{5};
  const std::optional<Ending>& ended = connection_.session().ending();
  const Time heard = std::max(last_snapshot_at_, connection_.last_heard());
  if (ended || !connection_.joined() || now - heard < kLongestSilence) return ended;
  return Ending{"timed_out", "the server stopped sending snapshots"};
}

void Bot::start_measuring() {
  measured_from_ = last_snapshot_at_;
  measured_snapshots_ = 0;
}

void Bot::finish_measuring(Time now) {
  if (!measured_from_) return;
  // The wait for the next snapshot is left out, unless it has gone on so long as to be a stall.
  const Session& session = connection_.session();
  const Time end = session.ending() ? last_snapshot_at_
                                    : std::max(last_snapshot_at_, now - session.tick_length() * 2);
  const double seconds = std::chrono::duration<double>(end - *measured_from_).count();
  tally_.measured.seconds += seconds;
  if (seconds < 1) return;
  double& fewest = tally_.measured.fewest_snapshots_per_s;
  fewest = std::min(fewest, static_cast<double>(measured_snapshots_) / seconds);
}

}  // namespace sidestep::client
