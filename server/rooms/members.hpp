#pragma once

#include <memory>
#include <vector>

#include "server/rooms/inbox.hpp"
#include "server/rooms/press_throttle.hpp"
#include "server/sessions/replicator.hpp"
#include "server/simulation/room_facts.hpp"
#include "sim/characters/tick.hpp"

namespace sidestep::server {

/// A player or a spectator. It stays while its connection comes and goes.
struct Member : Recipient {
  Profile profile;
  script::SpectatorId spectator{};  ///< 0 for a player, and for one who watches a recording.
  sim::EntityId follows;            ///< The player whom a spectator has asked to follow.
  Inbox inbox;
  PressThrottle presses;           ///< For its session.
  bool is_transfer_asked = false;  ///< Of the lobby, which has yet to answer.
};

/// One tick's inputs of those players who are connected, oldest first.
struct TakenInputs {
  std::vector<sim::PlayerIntent> inputs;
  std::vector<Member*> owners;  ///< One for each of those.
  bool any_inbox_busy = false;  ///< Of any member.
};

/// Those who are in a room, oldest first.
class Members {
 public:
  /// The replicator has each member as a recipient. Both must outlive it.
  Members(const sim::World& world, Replicator& replicator)
      : world_{&world}, replicator_{&replicator} {}

  Member& add(const Profile& profile);
  /// It is no longer a recipient either.
  std::unique_ptr<Member> remove(Member& member);
  /// Null if they are not here.
  [[nodiscard]] Member* find(PlayerId player) const;

  /// For a spectator. `player` is the id that clients know, and one that is no player's stops it.
  void follow(Member& spectator, std::uint32_t player) const;

  [[nodiscard]] auto begin() const { return members_.begin(); }
  [[nodiscard]] auto end() const { return members_.end(); }
  [[nodiscard]] std::size_t size() const { return members_.size(); }

  /// Takes one input from each session. A spectator's steers their camera. The result lasts until
  /// the next call.
  TakenInputs& take_inputs();

  /// The most bytes that wait for any one client whose outbox `counts`.
  [[nodiscard]] std::size_t longest_backlog(bool (Outbox::*counts)() const) const;

 private:
  const sim::World* world_;
  Replicator* replicator_;
  std::vector<std::unique_ptr<Member>> members_;
  TakenInputs taken_;
};

}  // namespace sidestep::server
