#include "script/script.hpp"

#include "script/api/classes.hpp"
#include "script/api/handlers.hpp"
#include "script/api/saved_data.hpp"
#include "script/api/values.hpp"
#include "script/sandbox/freeze_script.hpp"
#include "script/timers.hpp"

namespace sidestep::script {

struct Script::Loaded {
  Loaded(std::string_view file, sim::World& world, const Setup& setup, Host& host)
      : context{file, world, setup, host} {}

  /// Calls a handler of the room's, if the script has it. `push` adds to its arguments.
  void call(lua::RoomHook hook, lua::StackWork push = lua::kNoWork) {
    context.call(handlers.room[static_cast<std::size_t>(hook)], push);
  }

  /// Walks go on between handlers, so they come out of the tick's budget.
  void pay_for_walks() {
    if (!unpaid_before_tick) return;
    const std::int64_t cost = context.pay_for_work(*std::exchange(unpaid_before_tick, {}));
    if (cost == 0 || context.tick_is_spent()) return;
    context.has_run = true;
    context.spend(cost);
    if (!context.tick_is_spent()) return;
    context.report({.fault = Fault::kInstructions,
                    .problem = lua::concat(
                        {"its walks took the script past limits.script_instructions_per_tick (",
                         context.limits().instructions_per_tick, ")"})});
  }

  void fire_timers() {
    constexpr int kCostOfFiring = 40;
    // A timer that ran out of budget could not be tried again, so one waits if earlier timers have
    // left too little for a whole handler.
    const Limits& limits = context.limits();
    const std::int64_t enough = std::min(limits.instructions, limits.instructions_per_tick / 5);
    for (std::int64_t needed = 1; context.tick_left() >= needed; needed = enough) {
      const std::optional<FiredTimer> fired = fire_next_timer(context.world);
      if (!fired) return;
      const Timer& timer = fired->timer;
      if (const auto found = context.timers.find(timer.handler); found != context.timers.end()) {
        context.call(found->second, [&](lua_State* lua) { lua::push_saved_copy(lua, timer.data); });
      } else {
        cancel_timer(context.world, fired->id);
        context.report(
            {.problem = lua::concat(
                 {"a timer was dropped: the script no longer has timers.", timer.handler})});
      }
      context.has_run = true;
      context.spend(kCostOfFiring);
    }
  }

  lua::Context context;
  lua::Handlers handlers;
  std::optional<std::uint64_t> unpaid_before_tick;
};

std::variant<std::unique_ptr<Script>, Failure> Script::load(std::string_view file,
                                                            std::string_view text,
                                                            sim::World& world, const Setup& setup,
                                                            Host& host) {
  auto loaded = std::make_unique<Loaded>(file, world, setup, host);
  lua::Context& context = loaded->context;
  std::vector<Failure> failures;
  const std::optional<Failure> failure = context.run([&](lua_State* lua) {
    lua::open_classes(lua);
    lua::open_globals(lua);
    context.compile(text, file.substr(file.rfind('/') + 1));
    lua_call(lua, 0, 1);
    lua::freeze_script(lua);
    loaded->handlers = lua::read_handlers(lua, text, failures);
  });
  if (failure) failures.push_back(*failure);
  if (!failures.empty()) {
    Failure all{failures.front().fault, failures.front().line, lua::describe(failures.front())};
    for (const Failure& other : std::span{failures}.subspan(1)) {
      all.problem += lua::concat({"\n", context.place_of(other), lua::describe(other)});
    }
    return all;
  }
  context.loading = false;
  context.refill();
  return std::unique_ptr<Script>{new Script{std::move(loaded)}};
}

Script::Script(std::unique_ptr<Loaded> loaded) : loaded_{std::move(loaded)} {}

Script::~Script() = default;

sim::Behaviours Script::behaviours() const { return loaded_->handlers.behaviours; }

bool Script::reads_messages() const {
  return static_cast<bool>(
      loaded_->handlers.room[static_cast<std::size_t>(lua::RoomHook::kMessage)]);
}

void Script::on_start() { loaded_->call(lua::RoomHook::kStart); }

void Script::on_reload() { loaded_->call(lua::RoomHook::kReload); }

void Script::on_join(sim::EntityId player, const sim::Value& data) {
  loaded_->call(lua::RoomHook::kJoin, [&](lua_State* lua) {
    lua::push_entity(lua, player);
    lua::push_value(lua, data, lua::Form::kPublic);
  });
}

void Script::on_leave(sim::EntityId player) {
  loaded_->call(lua::RoomHook::kLeave, [&](lua_State* lua) { lua::push_entity(lua, player); });
}

void Script::on_message(sim::EntityId player, const std::string& name, const sim::Value& data) {
  loaded_->call(lua::RoomHook::kMessage, [&](lua_State* lua) {
    lua::push_entity(lua, player);
    lua::push_text(lua, name);
    lua::push_value(lua, data, lua::Form::kPublic);
  });
}

void Script::show_inputs(std::span<const sim::PlayerIntent> inputs) {
  loaded_->unpaid_before_tick = loaded_->context.unpaid_work();
  std::vector<sim::PlayerIntent>& shown = loaded_->context.inputs;
  shown.resize(loaded_->context.world.entities().slot_count());
  for (const sim::PlayerIntent& input : inputs) {
    if (input.player.slot < shown.size()) shown[input.player.slot] = input;
  }
}

void Script::on_press(sim::EntityId player, int bit) {
  loaded_->call(lua::RoomHook::kPress, [&](lua_State* lua) {
    lua::push_entity(lua, player);
    lua_pushinteger(lua, bit + 1);
    if (bit < std::ssize(sim::kButtonNames)) lua::push_text(lua, sim::kButtonNames[bit]);
  });
}

void Script::on_tick() {
  loaded_->pay_for_walks();
  loaded_->fire_timers();
  loaded_->call(lua::RoomHook::kTick);
}

void Script::end_step() {
  lua::Context& context = loaded_->context;
  context.inputs.clear();
  if (!std::exchange(context.has_run, false)) return;
  context.refill();
  if (const auto failure = context.run(&lua::close_data)) context.report(*failure);
  context.refill();
}

}  // namespace sidestep::script
