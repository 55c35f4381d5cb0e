#pragma once

#include <bitset>
#include <set>
#include <unordered_map>

#include "client/bots/load_test.hpp"
#include "script/loader.hpp"
#include "script/sandbox/sandbox.hpp"
#include "server/scripts/load_script.hpp"
#include "sim/core/random.hpp"

namespace sidestep::cli::bots {

class LuaPilot;

enum class Handler {
  kJoin,
  kStart,
  kMoved,
  kTick,
  kMessage,
  kChat,
  kChange,
  kHit,
  kArrived,
  kRefusal,
  kEnd
};
/// In the order of `Handler`.
inline constexpr auto kHandlerNames = std::to_array<std::string_view>(
    {"join", "on_start", "on_moved", "on_tick", "on_message", "on_chat", "on_change", "on_hit",
     "on_arrived", "on_refusal", "on_end"});

/// A bot script, and the one Lua state that all its bots share.
class Program final : public client::BotScript, public script::lua::Sandbox {
 public:
  /// Throws config::Error.
  Program(const std::string& file, const client::LoadOptions& options);

  static Program& of(lua_State* lua) { return static_cast<Program&>(Sandbox::of(lua)); }

  std::unique_ptr<client::Pilot> new_pilot(int number) override;
  [[nodiscard]] const client::ScriptResults& results() const override { return results_; }

  [[nodiscard]] bool has(Handler handler) const {
    return handlers_[static_cast<std::size_t>(handler)];
  }
  /// Calls the handler, if there is one, with the bot and whatever `push_arguments` pushes. Then
  /// `read_result` finds one result at index 1. Nothing runs after the first failure.
  void call(LuaPilot& pilot, Handler handler, script::lua::StackWork push_arguments,
            script::lua::StackWork read_result);

  /// Within a run: these raise an error for what they cannot use.
  void count(lua_State* lua, std::string_view name, int amount);
  [[nodiscard]] LuaPilot& pilot(lua_State* lua, std::int64_t serial) const;
  void forget_pilot(std::int64_t serial) { pilots_.erase(serial); }

  /// Says it, unless something has been said under that key.
  void warn_once(const std::string& key, std::string_view warning);
  [[nodiscard]] const client::LoadOptions& options() const { return options_; }

 private:
  static int print(lua_State* lua);
  static int draw_random(lua_State* lua);
  /// These give the fault of a handler that cannot be used, and raise any other.
  std::optional<script::Failure> load(lua_State* lua);
  std::optional<script::Failure> read_handlers(lua_State* lua);
  [[nodiscard]] script::Failure place_of(Handler handler) const;

  const client::LoadOptions& options_;
  server::ScriptSource source_;
  server::ModuleFolder folder_;
  script::lua::Loader loader_{folder_.modules()};
  std::bitset<kHandlerNames.size()> handlers_;
  std::unordered_map<std::int64_t, LuaPilot*> pilots_;  ///< By serial.
  std::int64_t pilots_made_ = 0;
  LuaPilot* running_ = nullptr;  ///< Null while it loads.
  sim::Random random_;           ///< For while it loads.
  std::set<std::string> warned_;
  client::ScriptResults results_;
};

}  // namespace sidestep::cli::bots
