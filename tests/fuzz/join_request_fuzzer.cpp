// The body of POST /v1/join.
#include <cstdint>
#include <cstdlib>

#include "protocol/proto/game.pb.h"
#include "server/api/api.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace sidestep::server;
  const HttpRequest request{.body = {data, data + size}};
  read_join_request(request, /*trusted=*/true);

  const auto outcome = read_join_request(request, /*trusted=*/false);
  const auto* body = std::get_if<JoinBody>(&outcome);
  if (body == nullptr) return 0;
  const JoinRequest* join = &body->request;
  // A name that Protobuf rejects would make everybody else's snapshots unreadable.
  sidestep::v1::Entity entity;
  entity.set_name(join->profile.name);
  if (!entity.ParseFromString(entity.SerializeAsString()) || join->profile.name.size() > 64 ||
      !join->profile.user_id.empty()) {
    std::abort();
  }
  return 0;
}
