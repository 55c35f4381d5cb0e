#include "server/rooms/members.hpp"

#include <algorithm>

#include "server/simulation/frame_builder.hpp"

namespace sidestep::server {
namespace {

// How many times faster than a player a spectator's camera moves.
constexpr int kCameraPace = 3;

sim::Point first_sight(const sim::World& world) {
  const sim::LevelId level = world.game().start_level;
  for (const sim::Entity& entity : world.entities()) {
    if (entity.spec.kind != sim::kPlayerKind || entity.position.level != level) continue;
    return sim::pixel_of(entity.position);
  }
  if (!world.map(level).spawns.empty()) return world.map(level).spawns.front();
  const sim::Box map = world.map(level).bounds();
  return {(map.left + map.right) / 2, (map.top + map.bottom) / 2};
}

void pan_camera(const sim::World& world, sim::Stick stick, protocol::Camera& camera) {
  const sim::Game& game = world.game();
  const std::int64_t pace =
      (game.entity_kinds[sim::kPlayerKind].spec.speed.whole() + 1) * kCameraPace;
  const auto pan = [&](int from, int tilt, int low, int high) {
    return static_cast<int>(
        std::clamp<std::int64_t>(from + tilt * pace / sim::kFullTilt, low, high));
  };
  const sim::Box map = world.map(camera.level).bounds();
  sim::Point& at = camera.origin;
  at = {pan(at.x, stick.x, map.left, map.right), pan(at.y, stick.y, map.top, map.bottom)};
}

}  // namespace

Member& Members::add(const Profile& profile) {
  Member& member = *members_.emplace_back(std::make_unique<Member>());
  member.profile = profile;
  member.view.camera = {.origin = first_sight(*world_), .level = world_->game().start_level};
  replicator_->add(member);
  return member;
}

std::unique_ptr<Member> Members::remove(Member& member) {
  replicator_->remove(member);
  const auto place = std::ranges::find(members_, &member, [](auto& each) { return each.get(); });
  std::unique_ptr<Member> removed = std::move(*place);
  members_.erase(place);
  return removed;
}

Member* Members::find(PlayerId player) const {
  const auto found =
      std::ranges::find(members_, player, [](auto& each) { return each->profile.id; });
  return found == members_.end() ? nullptr : found->get();
}

void Members::follow(Member& spectator, std::uint32_t player) const {
  const auto found = std::ranges::find(
      members_, player, [&](auto& each) { return wire_id(world_->find(each->entity)); });
  spectator.follows = found != members_.end() ? (*found)->entity : sim::EntityId{};
}

TakenInputs& Members::take_inputs() {
  taken_.inputs.clear();
  taken_.owners.clear();
  taken_.any_inbox_busy = false;
  for (std::size_t at = 0; at < members_.size(); ++at) {
    constexpr std::size_t kAhead = 4;
    if (at + kAhead < members_.size()) {
      const Member& later = *members_[at + kAhead];
      sim::prefetch(&later.inbox);
      sim::prefetch(&later.session, sizeof later.session);
    }
    const std::unique_ptr<Member>& member = members_[at];
    taken_.any_inbox_busy |= !member->inbox.is_at_rest();
    if (!member->session) continue;
    const sim::Intent input = member->session->inputs().take();
    if (!member->entity && member->profile.spectator) {
      if (input.stick != sim::Stick{}) member->follows = {};
      pan_camera(*world_, input.stick, member->view.camera);
    } else if (member->entity) {
      taken_.inputs.push_back({member->entity, input});
      taken_.owners.push_back(member.get());
    }
  }
  return taken_;
}

std::size_t Members::longest_backlog(bool (Outbox::*counts)() const) const {
  std::size_t longest = 0;
  for (const auto& member : members_) {
    const std::optional<Session>& session = member->session;
    if (!session || session->is_cut() || !(session->outbox().*counts)()) continue;
    longest = std::max(longest, session->outbox().waiting_bytes());
  }
  return longest;
}

}  // namespace sidestep::server
