#include "server/workers/polled_links.hpp"

namespace sidestep::server {

void PolledLinks::remove(ConnectionId connection, Room& room, const LinkOutputs& outputs,
                         Time now) {
  const auto found = std::ranges::find(links_, connection, &Polled::connection);
  if (found == links_.end()) return;
  Polled last = *found;
  *found = links_.back();
  links_.pop_back();
  last.has_ended = true;
  last.member->session->link().fetch(outputs);
  outputs.flush();
  read(last, room, outputs, now);
}

void PolledLinks::read(Room& room, const RoomThreads& threads, Time now) {
  const auto read_stretch = [&](std::size_t first, std::size_t last, const LinkOutputs& outputs) {
    const std::span stretch = std::span{links_}.subspan(first, last - first);
    for (const Polled& each : stretch) {
      sim::prefetch(&each.member->session, sizeof each.member->session);
    }
    for (const Polled& each : stretch) each.member->session->prefetch_to_receive();
    for (const Polled& each : stretch) each.member->session->link().fetch(outputs);
    outputs.flush();
    for (Polled& each : stretch) read(each, room, outputs, now);
  };
  threads.for_each_stretch(links_.size(), read_stretch);
}

void PolledLinks::read(Polled& polled, Room& room, const LinkOutputs& outputs, Time now) const {
  Session& session = *polled.member->session;
  const Time since = std::exchange(polled.read_at, now);
  session.note_unread_since(since);
  std::uint64_t dropped = 0;
  const auto take = [&](std::string_view packet) {
    if (polled.packets.admits(packet, now, since)) {
      room.receive(*polled.member, packet, now);
    } else {
      ++dropped;
    }
    return dropped == 0;
  };
  const bool is_open = session.link().read(outputs, std::cref(take));
  if (dropped > 0) {
    session.refuse(polled.packets.refusal(), now);
    outputs.metrics->refusals[Cause::kTooManyPackets].add(dropped - 1);
  }
  if (!is_open && !std::exchange(polled.has_ended, true)) {
    services_->reports.post(LinkEnded{polled.connection});
  }
}

}  // namespace sidestep::server
