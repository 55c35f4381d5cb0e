#pragma once

#include <functional>

#include "script/script.hpp"
#include "server/core/refusal.hpp"
#include "server/core/table_version.hpp"
#include "server/simulation/room_facts.hpp"

namespace sidestep::server {

/// A custom message from a player.
struct PlayerMessage {
  sim::EntityId player;
  std::string name;
  sim::Value value;
};

/// A line of chat, as it was said.
struct SpokenLine {
  script::Person speaker;
  std::string text;
};

/// What a script has read, and so what a journal must hold.
using HeardMessage = std::variant<PlayerMessage, SpokenLine>;

struct CommandResult {
  CommandAnswer answer;
  bool ran = false;  ///< If not, it has changed nothing.
};

/// Calls `hear` with each message of one step. What the script does with one may decide the next.
using MessageSource = std::function<void()>;
/// Called when the script has heard a press, with the input's index and the button's bit.
using AfterPress = std::function<void(std::size_t, std::uint32_t)>;

/// What a player is told who could not be given an entity.
struct NoSpace {
  std::string why;
};

/// A room's game: its world and its script, with no connections. The same calls give the same world
/// in any process, and between calls that world holds all there is to save.
class Simulation {
 public:
  /// Follow it with `start` or `restore`. The host must outlive it.
  Simulation(std::shared_ptr<const HostedWorld> hosted, std::uint64_t seed,
             const std::string& room_name, const config::Limits& limits, script::Host& host);
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;

  /// Spawns what the map places, and tells the world's script. Throws config::Error if that does
  /// not load.
  void start(const Opening& opening = {});

  /// Tells the script nothing. False if no world of this game could have saved the state. Throws
  /// config::Error if the script does not load.
  [[nodiscard]] bool restore(const sim::WorldState& state,
                             std::shared_ptr<const ScriptSource> source);

  /// Why the script refuses them, if it does.
  std::optional<std::string> may_join(const Profile& profile, SeatCounts others);
  std::variant<sim::EntityId, NoSpace> join(const Profile& profile);
  script::SpectatorId spectate(const Profile& profile);
  /// A drop or a resume. False, with nothing done, if they are so already or are not here.
  bool set_connected(script::Person person, bool connected);
  /// The script first hears the last of their messages. Unless they have `moved`, a transfer that
  /// it had begun is refused. Gives their save as they leave it.
  sim::Table leave(script::Person person, const MessageSource& last_words = {}, bool moved = false);
  /// False, with nothing done, if no transfer of theirs has begun.
  bool refuse_transfer(sim::EntityId player, const script::TransferRefusal& refusal);
  /// Removes them, and their save, without `on_leave`.
  void expel(script::Person person);

  CommandResult command(const Command& command);

  /// Messages, presses, each `on_player_tick`, the world's tick with its characters' moves, timers,
  /// and `on_tick`. The inputs are in the order of their players' age.
  sim::TickReport tick(std::span<const sim::PlayerIntent> inputs,
                       const MessageSource& messages = {}, const AfterPress& after_press = {});

  /// Only for a `MessageSource`. False if no handler reads it, so that it has changed nothing.
  bool hear(const PlayerMessage& message);
  /// Likewise, and only while it `reads_chat`. Nothing if the line is dropped.
  std::optional<script::Chat> hear(const SpokenLine& line);

  /// Null is no script. False if it is the one that is running. Throws config::Error, with the old
  /// one still running, if it does not load.
  bool reload(std::shared_ptr<const ScriptSource> source);

  [[nodiscard]] sim::World& world() { return world_; }
  [[nodiscard]] const sim::World& world() const { return world_; }
  /// If not, a custom message from that player changes nothing.
  [[nodiscard]] bool reads_messages_of(sim::EntityId player) const;
  [[nodiscard]] bool reads_chat() const { return script_ && script_->has_on_chat(); }
  [[nodiscard]] bool has_may_join() const { return script_ && script_->has_may_join(); }
  /// If not, that join goes the same without its options.
  [[nodiscard]] bool reads_options_of(const Profile& profile) {
    return script_ && !profile.options.empty() && script_->reads_options(profile.spectator);
  }
  /// Null if there is none.
  [[nodiscard]] const std::shared_ptr<const ScriptSource>& script() const { return source_; }
  /// Likewise: what clients are sent of the predicted script.
  [[nodiscard]] const SharedVersion& published_script() const { return published_script_; }
  /// Likewise. It is for a game's tests, which reach into it.
  [[nodiscard]] script::Script* running_script() { return script_.get(); }
  /// Rises when the script runs out of time or memory, which the same calls might not make it do.
  [[nodiscard]] std::uint64_t unrepeatable_failures() const { return host_->unrepeatable_failures; }

  /// For a game's tests, which keep saves in place of a store.
  std::function<void(const std::string& user_id, const sim::Table& save)> on_save_closed;

 private:
  void load(std::shared_ptr<const ScriptSource> source);
  void announce_arrival(script::Person person, const Profile& profile);
  bool tell_of_refusal(sim::EntityId player, const script::TransferRefusal& refusal);
  sim::Table remove_player(sim::EntityId player);
  void deliver_presses(std::span<const sim::PlayerIntent> inputs, const AfterPress& after_press);

  std::shared_ptr<const HostedWorld> hosted_;
  script::Setup setup_;
  script::Host* host_;
  sim::World world_;
  std::shared_ptr<const ScriptSource> source_;
  std::unique_ptr<script::Script> script_;  ///< Null if there is no source.
  SharedVersion published_script_;
};

}  // namespace sidestep::server
