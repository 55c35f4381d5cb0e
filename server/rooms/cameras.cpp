#include "server/rooms/cameras.hpp"

#include "script/shared_state.hpp"
#include "script/visibility.hpp"

namespace sidestep::server {

const sim::Entity* Cameras::update_viewer(Member& member) const {
  protocol::Viewer& viewer = member.view.camera.viewer;
  const sim::Entity* eyes = world_->find(member.entity);
  if (!member.entity && member.profile.spectator) {
    const script::SpectatorRights rights = script::rights_of(*world_, member.spectator);
    viewer.sees_all = rights.sees_all || hosted_->recording;
    viewer.team = rights.team;
    eyes = world_->find(rights.following);
  }
  viewer.entity = wire_id(eyes);
  viewer.carrier = eyes != nullptr ? wire_id(&outermost(*world_, *eyes)) : 0;
  if (eyes == nullptr || !world_->may_have_entity_host_data()) return eyes;
  const std::string_view team = script::team_of(*world_, eyes->id);
  if (viewer.team != team) viewer.team = team;
  return eyes;
}

void Cameras::update(Member& member) const {
  protocol::Camera& camera = member.view.camera;
  const sim::Entity* eyes = update_viewer(member);
  const sim::Entity* centre = eyes != nullptr ? eyes : followed_by(member);
  camera.following = member.entity ? 0 : wire_id(centre);
  if (centre == nullptr) return aim_at_origin(camera, *world_, hosted_->data.view);
  aim_at(camera, *centre, hosted_->data.view);
  const protocol::LineOfSight* sight = frames_->frame().sight();
  if (sight == nullptr || eyes == nullptr) return;
  camera.viewer.sightline = sight->looking_from(*world_, *eyes);
}

const sim::Entity* Cameras::followed_by(const Member& member) const {
  const sim::Entity* player = world_->find(member.follows);
  if (player == nullptr) return nullptr;
  const auto access = member.view.camera.access_to(frames_->frame(), player->id.slot);
  return access != protocol::Camera::Access::kNone ? player : nullptr;
}

}  // namespace sidestep::server
