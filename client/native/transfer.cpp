#include "client/native/transfer.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace sidestep::client {
namespace {

constexpr Duration kTransferPatience = std::chrono::seconds{30};
constexpr Duration kFirstTransferWait = std::chrono::milliseconds{200};
constexpr Duration kLongestTransferWait = std::chrono::milliseconds{1500};
constexpr auto kTransientCodes = std::to_array<std::string_view>(
    {"unreachable", "denied", "timed_out", "connection_lost", "disconnected", "room_saved"});

bool is_transient(const Error& error) {
  return error.status() == 408 || error.status() == 429 || error.status() >= 500 ||
         std::ranges::find(kTransientCodes, error.code()) != kTransientCodes.end();
}

std::string_view without_scheme(std::string_view url) {
  const std::size_t mark = url.find("://");
  return mark == std::string_view::npos ? url : url.substr(mark + 3);
}

/// Whether `url` is what the seat's own server calls itself.
bool is_server_of(const Seat& seat, std::string_view url) {
  return without_scheme(seat.websocket_url)
      .starts_with(std::string{without_scheme(url)} + "/v1/play");
}

}  // namespace

Transfer::Transfer(Lobbies& lobbies, Booking from, const Ending& moved, Time now)
    : lobbies_{lobbies}, booking_{std::move(from)} {
  aim(moved, now);
}

void Transfer::aim(const Ending& moved, Time now) {
  // The address that was dialled is known to work, and a server may not know of a proxy.
  if (!moved.url.empty() && !is_server_of(booking_.seat, moved.url)) booking_.url = moved.url;
  ask_at_ = now;
  deadline_ = now + kTransferPatience;
  wait_ = kFirstTransferWait;
}

void Transfer::ask() {
  Lobby& lobby = lobbies_.at(booking_.url);
  attempt_ = std::make_shared<Attempt>();
  const auto failed = [attempt = attempt_](const Error& error) { attempt->error = error; };
  const auto seated = [attempt = attempt_, failed, &lobby](const Seat& seat) {
    attempt->seat = seat;
    lobby.fetch_world(
        seat.map_hash, [attempt](const auto& world) { attempt->world = world; }, failed);
  };
  lobby.join({.resume = booking_.seat.resume}, seated, failed);
}

std::optional<protocol::WorldData> Transfer::poll(Time now) {
  if (!attempt_ && now >= ask_at_) ask();
  if (!attempt_ || (!attempt_->world && !attempt_->error)) return std::nullopt;
  Attempt done = std::move(*std::exchange(attempt_, nullptr));
  if (done.error) {
    if (!is_transient(*done.error) || now >= deadline_) throw Error{*done.error};
    ask_at_ = now + wait_;
    wait_ = std::min(wait_ * 2, kLongestTransferWait);
    return std::nullopt;
  }
  done.seat->guest = booking_.seat.guest;
  booking_.seat = std::move(*done.seat);
  return std::move(done.world);
}

void Transfer::retry(const Ending& ending, Time now) {
  if (is_move(ending)) return aim(ending, now);
  attempt_ = std::make_shared<Attempt>();
  attempt_->error.emplace(ending.code, ending.message);
}

}  // namespace sidestep::client
