#include "server/api/room_list.hpp"

#include <nlohmann/json.hpp>
#include <utility>

namespace sidestep::server {
namespace {

constexpr int kMostListsPerSecond = 20;

}  // namespace

RoomList::RoomList(const ApiContext& server, std::shared_ptr<AddressRateLimiter> joins)
    : server_{&server}, joins_{std::move(joins)}, refreshes_{kMostListsPerSecond} {}

RouteAnswer RoomList::operator()(const Call& call) {
  const std::string& key = server_->settings.server.join_key;
  if (key.empty() || has_bearer(call.request, key)) {
    refresh(call.now);
    return response_;
  }
  if (auto refusal = count_join(*server_, *joins_, call)) return *refusal;
  return Refusal{Cause::kUnauthorized, "listing rooms needs the join key, as a bearer token"};
}

// A thousand rooms take milliseconds to list, and on a busy server they change all the time. So the
// answer is kept until it is out of date, and for a moment longer if it is asked for often.
void RoomList::refresh(Time now) {
  const Lobby& lobby = server_->lobby;
  if (revision_ == lobby.revision() || !refreshes_.spend(now)) return;
  nlohmann::json rooms = nlohmann::json::array();
  for (const auto& [id, room] : lobby.rooms()) {
    if (room.listed) rooms.push_back(describe(room));
  }
  response_ = json_response({{"rooms", std::move(rooms)}});
  response_.shared_body = std::make_shared<const std::string>(std::exchange(response_.body, {}));
  revision_ = lobby.revision();
}

}  // namespace sidestep::server
