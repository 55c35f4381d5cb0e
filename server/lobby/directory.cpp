#include "server/lobby/directory.hpp"

#include <utility>

#include "server/http/address_rate_limiter.hpp"

namespace sidestep::server {

bool AddressQuota::is_used_up(const Origin& origin) const {
  const auto found = origin ? held_.find(rate_limit_key(*origin)) : held_.end();
  return found != held_.end() && found->second >= most_;
}

void AddressQuota::move(const Origin& from, const Origin& to) {
  if (to) ++held_[rate_limit_key(*to)];
  if (!from) return;
  const auto found = held_.find(rate_limit_key(*from));
  if (--found->second == 0) held_.erase(found);
}

RoomEntry& Directory::add(RoomEntry room) {
  ++revision;
  const RoomId id = room.id;
  return rooms[id] = std::move(room);
}

Seat& Directory::add(Profile profile, RoomEntry& room) {
  const PlayerId id = profile.id;
  room.seats.insert(id);
  room.spectators += profile.spectator ? 1 : 0;
  ++revision;
  Seat& seat = seats[id] = {.profile = std::move(profile), .room = &room};
  by_resume_[seat.profile.resume] = &seat;
  if (has_one_seat(seat.profile, *room.world)) by_user_.emplace(seat.profile.user_id, id);
  return seat;
}

void Directory::remove(Seat& seat) {
  const PlayerId id = seat.profile.id;
  RoomEntry& room = *seat.room;
  room.seats.erase(id);
  room.spectators -= seat.profile.spectator ? 1 : 0;
  update_holder(room);
  seat_quota.move(seat.origin, std::nullopt);
  by_resume_.erase(seat.profile.resume);
  by_user_.erase({seat.profile.user_id, id});
  void_ticket(seat);
  seats.erase(id);
  ++revision;
}

void Directory::remove(RoomEntry& room) {
  room_quota.move(room.holder, std::nullopt);
  rooms.erase(RoomId{room.id});
  ++revision;
}

void Directory::charge(Seat& seat, const Origin& origin) {
  seat_quota.move(std::exchange(seat.origin, origin), origin);
  update_holder(*seat.room);
}

void Directory::update_holder(RoomEntry& room) {
  if (room.seats.empty()) return;
  const Origin& oldest = seats.at(*room.seats.begin()).origin;
  room_quota.move(std::exchange(room.holder, oldest), oldest);
}

void Directory::set_resume(Seat& seat, const Digest& resume) {
  by_resume_.erase(std::exchange(seat.profile.resume, resume));
  by_resume_[resume] = &seat;
}

std::string Directory::issue_ticket(Seat& seat, Time ends) {
  std::string ticket = make_secret();
  void_ticket(seat);
  seat.ticket = digest_of(ticket);
  seat.ticket_ends = ends;
  seat.lapses = std::max(seat.lapses, ends);
  by_ticket_[*seat.ticket] = &seat;
  return ticket;
}

void Directory::void_ticket(Seat& seat) {
  if (seat.ticket) by_ticket_.erase(*std::exchange(seat.ticket, std::nullopt));
}

Seat* Directory::find_resume(const Digest& resume) {
  const auto found = by_resume_.find(resume);
  return found == by_resume_.end() ? nullptr : found->second;
}

const Seat* Directory::find_ticket(std::string_view ticket, Time now) const {
  const auto found = by_ticket_.find(digest_of(ticket));
  return found != by_ticket_.end() && now < found->second->ticket_ends ? found->second : nullptr;
}

std::vector<PlayerId> Directory::seats_of(const std::string& user_id) const {
  std::vector<PlayerId> found;
  for (auto next = by_user_.lower_bound({user_id, {}});
       next != by_user_.end() && next->first == user_id; ++next) {
    if (seats.at(next->second).stage == Seat::Stage::kGranted) found.push_back(next->second);
  }
  return found;
}

LobbyCounts Directory::counts() const {
  LobbyCounts counts{.rooms = static_cast<int>(rooms.size())};
  for (const auto& [id, room] : rooms) {
    counts.slowed_rooms += room.slowed ? 1 : 0;
    counts.paused_rooms += room.paused ? 1 : 0;
  }
  for (const auto& [id, seat] : seats) {
    int& connected = seat.profile.spectator ? counts.spectators : counts.players;
    ++(seat.connection ? connected : counts.waiting);
  }
  return counts;
}

}  // namespace sidestep::server
