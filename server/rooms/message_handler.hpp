#pragma once

#include "server/rooms/members.hpp"
#include "server/rooms/script_output.hpp"
#include "server/simulation/simulation.hpp"

namespace sidestep::server {

/// Takes in what a room's members say, and acts on as much of it as the room can bear; see `Inbox`.
class MessageHandler {
 public:
  /// Is given each line that is to be heard, with its speaker.
  using OnChat = std::function<void(const Member&, const script::Chat&)>;

  /// All that it is given by reference must outlive it.
  MessageHandler(const RoomContext& room, Members& members, Simulation& simulation,
                 ScriptOutput& output, OnChat on_chat)
      : room_{&room},
        members_{&members},
        simulation_{&simulation},
        output_{&output},
        on_chat_{std::move(on_chat)},
        admission_{room.limits, room.world->data.tick_rate} {}

  /// Takes a ClientPacket from a member who has a session.
  void receive(Member& member, std::string_view packet, Time arrived) const;

  /// These two give the messages that the script has read. The first is for each tick in
  /// which any inbox is not at rest, and the second for a member who is leaving.
  std::vector<HeardMessage> hear_all(Time now);
  std::vector<HeardMessage> hear_last_words(Member& member, Time now);

  /// Holds back costly presses while the room is congested. It comes before the tick, so that the
  /// journal has the inputs as the simulation took them.
  void throttle_presses(TakenInputs& taken) const;

  /// For a room that is closing. If anything waits, it calls `last_tick`, in which congestion holds
  /// nothing up.
  void wind_up(const std::function<void()>& last_tick);

 private:
  /// One step's messages.
  struct Round {
    Time now;
    std::size_t backlog_bytes = 0;  ///< The longest, with what this step has added.
    std::size_t long_bytes_left = SIZE_MAX;
    std::vector<HeardMessage> heard;
  };

  void share_credit(std::span<Inbox* const> inboxes) const;
  void report_unheard(const Member& member) const;
  void hear(Member& member, Round& round);
  /// These two give how much that makes the room send to another member.
  std::size_t act_on(Member& member, const std::string& bytes, Round& round);
  std::size_t pass_on_chat(Member& member, std::string text, Round& round);
  [[nodiscard]] bool is_kicked(const Member& member) const;
  [[nodiscard]] bool is_congested_by(std::size_t backlog_bytes) const;

  const RoomContext* room_;
  Members* members_;
  Simulation* simulation_;
  ScriptOutput* output_;
  OnChat on_chat_;
  MessageAdmission admission_;
  bool winding_up_ = false;
};

}  // namespace sidestep::server
