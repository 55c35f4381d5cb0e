#pragma once

#include "client/bots/controls.hpp"
#include "server/cli/bots/program.hpp"

namespace sidestep::cli::bots {

/// One bot of a `Program`. It turns what happens to the bot into calls of the script's handlers.
class LuaPilot final : public client::Pilot {
 public:
  LuaPilot(Program& program, int bot_number, std::int64_t bot_serial, std::uint64_t seed)
      : number{bot_number}, serial{bot_serial}, random{seed}, controls{~seed}, program_{program} {}
  LuaPilot(const LuaPilot&) = delete;
  LuaPilot& operator=(const LuaPilot&) = delete;
  ~LuaPilot() override;

  void prepare_join(client::JoinOptions& request) override;
  void take_seat(const client::Seat& seat, client::Session& session) override;
  void leave_seat() override;
  void hear(std::vector<v1::ServerMessage> messages) override;
  client::Input take_turn() override;
  void end(const client::Ending& ending) override;
  [[nodiscard]] bool finished() const override { return is_finished; }
  [[nodiscard]] bool leaving() const override { return is_leaving; }

  /// Null until the bot has seen itself in its room, and between rooms.
  [[nodiscard]] client::Session* session() const { return in_room_ ? session_ : nullptr; }

  const int number;
  const std::int64_t serial;  ///< Unlike its number, no bot that takes its place has the same.
  sim::Random random;
  client::Controls controls;
  std::string room_name;
  std::string world_name;
  int rooms_entered = 0;
  bool is_finished = false;
  bool is_leaving = false;

 private:
  /// Starts it, once its own entity is in view, and passes on what it has heard.
  void catch_up();
  void pass_on(const v1::ServerMessage& message);
  void pass_on(const v1::StateChange& change);
  void pass_on(const v1::Hit& hit);
  void pass_on(const v1::Refusal& refusal);
  /// Calls a handler, unless the bot is on its way out.
  void notify(Handler handler, script::lua::StackWork push_arguments);

  Program& program_;
  client::Session* session_ = nullptr;
  bool in_room_ = false;
  std::vector<v1::ServerMessage> heard_;
};

}  // namespace sidestep::cli::bots
