#include "client/bots/bot.hpp"

#include <algorithm>
#include <array>

namespace sidestep::client {

Bot::Bot(Io& io, const Seat& seat, Transport transport, const protocol::WorldData& world,
         std::uint32_t seed, Histogram& input_to_ack)
    : connection_{io, seat, transport, world,
                  [this](Session::Read read, Time now) { on_packet(read, now); }},
      random_{seed},
      input_to_ack_{input_to_ack} {
  turn();
}

void Bot::take_turn(Time now) {
  Session& session = connection_.session();
  if (connection_.joined() && !session.ending() && !rests()) {
    if (random_() % session.world().tick_rate == 0) turn();
    session.add_input(input_);
    sent_at_.push_back(now);
    ++counted_.inputs;
  }
  connection_.update(now);
}

/// After a stall, inputs pile up at the server. A real client then slows down until they are gone;
/// a bot's turns are fixed, so it sits one out now and then.
bool Bot::rests() {
  const Session& session = connection_.session();
  ahead_ = std::max(ahead_ + session.input_interval() - session.tick_length(), Duration::zero());
  if (ahead_ < session.tick_length()) return false;
  ahead_ = {};
  return true;
}

void Bot::turn() {
  static constexpr std::array<sim::Point, 8> kDirections{
      {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};
  const sim::Point direction = kDirections[random_() % kDirections.size()];
  input_ = {.stick_x = direction.x * 127, .stick_y = direction.y * 127};
}

void Bot::on_packet(Session::Read read, Time now) {
  Session& session = connection_.session();
  referee_.watch(session, read, session.take_messages());
  if (read != Session::Read::kSnapshot) return;
  last_snapshot_at_ = now;
  ++counted_.snapshots;
  counted_.ticks = session.view().tick();
  counted_.bytes = connection_.bytes_received();
  for (; acked_ < session.last_applied_input(); ++acked_) {
    input_to_ack_.add(now - sent_at_.front());
    sent_at_.pop_front();
  }
}

void Bot::start_measuring() {
  measured_from_ = last_snapshot_at_;
  counted_before_ = counted_;
}

void Bot::add_to(Tally& tally, Time now) const {
  // The wait for the next snapshot is left out, unless it has gone on so long as to be a stall.
  const Session& session = connection_.session();
  const Time end = session.ending() ? last_snapshot_at_
                                    : std::max(last_snapshot_at_, now - session.tick_length() * 2);
  tally.seconds += std::chrono::duration<double>(end - measured_from_).count();
  tally.ticks += counted_.ticks - counted_before_.ticks;
  tally.snapshots += counted_.snapshots - counted_before_.snapshots;
  tally.inputs += counted_.inputs - counted_before_.inputs;
  tally.bytes += counted_.bytes - counted_before_.bytes;
}

}  // namespace sidestep::client
