#include "script/script.hpp"

#include "script/api/arguments.hpp"
#include "script/api/people.hpp"
#include "script/api/predicted.hpp"
#include "script/api/saved_data.hpp"
#include "script/api/values.hpp"
#include "script/players.hpp"
#include "script/timers.hpp"
#include "sim/predict/player_state.hpp"
#include "sim/world/in_turn.hpp"

namespace sidestep::script {
namespace {

/// Walks go on between handlers, so they come out of the tick's budget.
void pay_for_walks(lua::Context& context) {
  if (!context.unpaid_before_tick) return;
  const std::int64_t cost = context.pay_for_work(*std::exchange(context.unpaid_before_tick, {}));
  if (cost == 0 || context.tick_is_spent()) return;
  context.has_run = true;
  context.spend(cost);
  if (!context.tick_is_spent()) return;
  context.report({.fault = Fault::kInstructions,
                  .problem = lua::concat(
                      {"its walks took the script past limits.script_instructions_per_tick (",
                       context.limits().instructions_per_tick, ")"})});
}

void fire_timers(lua::Context& context) {
  constexpr int kCostOfFiring = 40;
  // A timer that ran out of budget could not be tried again, so one waits if earlier timers have
  // left too little for a whole handler.
  const Limits& limits = context.limits();
  const std::int64_t enough = std::min(limits.instructions, limits.instructions_per_tick / 5);
  for (std::int64_t needed = 1; context.tick_left() >= needed; needed = enough) {
    const std::optional<Timer> timer = fire_next_timer(context.world);
    if (!timer) return;
    if (const auto found = context.timers.find(timer->handler); found != context.timers.end()) {
      context.call(found->second, [&](lua_State* lua) { lua::push_saved_copy(lua, timer->data); });
    } else {
      cancel_timer(context.world, timer->id);
      context.report(
          {.problem = lua::concat(
               {"a timer was dropped: the script no longer has timers.", timer->handler})});
    }
    context.has_run = true;
    context.spend(kCostOfFiring);
  }
}

const lua::Handler* arrival_handler(const lua::Context& context, bool of_spectator) {
  return of_spectator ? context.room_handlers["on_spectate"] : context.room_handlers["on_join"];
}

}  // namespace

Script::Script(std::unique_ptr<lua::Context> context) : context_{std::move(context)} {}

Script::~Script() = default;

void Script::pair_with(std::unique_ptr<Script> predicted) {
  predicted_ = std::move(predicted);
  context_->partner = predicted_->context_.get();
  context_->partner->partner = context_.get();
}

sim::Behaviours Script::behaviours() const {
  return predicted_ ? sim::in_turn(predicted_->behaviours(), context_->behaviours)
                    : context_->behaviours;
}

void Script::set_listener(Host* listener) {
  if (predicted_) predicted_->set_listener(listener);
  context_->listener = listener;
}

// Their client must have the key before the first draw.
void Script::seed_random(sim::EntityId player) {
  const bool is_needed = predicted_ && predicted_->context_->draws_for_players;
  if (is_needed && context_->world.entities().alive(player))
    sim::seed_random(context_->world, player);
}

bool Script::reads_messages() const { return context_->room_handlers["on_message"] != nullptr; }

bool Script::reads_options(bool of_spectator) {
  constexpr int kPlaceOfOptions = 4;
  const lua::Handler* handler = arrival_handler(*context_, of_spectator);
  if (handler == nullptr) return false;
  lua_Debug function{};
  context_->has_run = true;
  const std::optional<Failure> failure = context_->run([&](lua_State* lua) {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, handler->reference);
    lua_getinfo(lua, ">u", &function);
  });
  end_step();
  return failure || function.isvararg != 0 || function.nparams >= kPlaceOfOptions;
}

void Script::on_start(const sim::Value& options) {
  context_->call(context_->room_handlers["on_start"],
                 [&](lua_State* lua) { lua::push_value(lua, options, lua::Form::kPublic); });
}

void Script::on_reload() {
  for (const sim::EntityId player : players_of(context_->world)) seed_random(player);
  context_->call(context_->room_handlers["on_reload"]);
}

void Script::on_join(Person person, const sim::Value& data, const sim::Value& options) {
  const bool spectator = std::holds_alternative<SpectatorId>(person);
  if (!spectator) seed_random(std::get<sim::EntityId>(person));
  context_->call(arrival_handler(*context_, spectator), [&](lua_State* lua) {
    lua::push_person(lua, person);
    lua::push_value(lua, data, lua::Form::kPublic);
    lua::push_value(lua, options, lua::Form::kPublic);
  });
}

void Script::on_drop(sim::EntityId player) {
  context_->call(context_->room_handlers["on_drop"], lua::arguments_of(player));
}

void Script::on_resume(sim::EntityId player) {
  context_->call(context_->room_handlers["on_resume"], lua::arguments_of(player));
}

void Script::begin_leaving(sim::EntityId player) { context_->leaving = player; }

void Script::on_transfer_refused(sim::EntityId player, const Transfer& transfer,
                                 const TransferRefusal& refusal) {
  sim::Table told = to_table(transfer);
  told.set("code", refusal.code);
  told.set("message", refusal.message);
  context_->call(context_->room_handlers["on_transfer_refused"], [&](lua_State* lua) {
    lua::push_all(lua, player);
    lua::push_value(lua, told, lua::Form::kPublic);
  });
}

void Script::on_leave(sim::EntityId player) {
  context_->call(context_->room_handlers["on_leave"], lua::arguments_of(player));
}

void Script::on_message(sim::EntityId player, const std::string& name, const sim::Value& data) {
  context_->call(context_->room_handlers["on_message"], [&](lua_State* lua) {
    lua::push_all(lua, player, name);
    lua::push_value(lua, data, lua::Form::kPublic);
  });
}

void Script::show_inputs(std::span<const sim::PlayerIntent> inputs) {
  if (predicted_) predicted_->show_inputs(inputs);
  context_->unpaid_before_tick = context_->unpaid_work();
  std::vector<sim::PlayerIntent>& shown = context_->inputs;
  shown.resize(context_->world.entities().slot_count());
  for (const sim::PlayerIntent& input : inputs) {
    if (input.player.slot < shown.size()) shown[input.player.slot] = input;
  }
}

void Script::on_press(sim::EntityId player, int bit) {
  if (predicted_) predicted_->on_press(player, bit);
  const lua::Subject subject{*context_, player};
  context_->call(context_->room_handlers["on_press"], [&](lua_State* lua) {
    lua::push_all(lua, player, bit + 1);
    if (bit < std::ssize(sim::kButtonNames)) lua::push(lua, sim::kButtonNames[bit]);
  });
}

void Script::on_player_ticks() {
  const auto has_handler = [](const Script* script) {
    return script != nullptr && script->context_->room_handlers["on_player_tick"] != nullptr;
  };
  if (!has_handler(this) && !has_handler(predicted_.get())) return;
  for (const sim::EntityId player : players_of(context_->world)) on_player_tick(player);
}

void Script::on_player_tick(sim::EntityId player) {
  if (predicted_) predicted_->on_player_tick(player);
  const lua::Subject subject{*context_, player};
  context_->call(context_->room_handlers["on_player_tick"], lua::arguments_of(player));
}

void Script::on_tick() {
  pay_for_walks(*context_);
  fire_timers(*context_);
  context_->call(context_->room_handlers["on_tick"]);
}

std::int64_t Script::instructions_used() const {
  return context_->limits().instructions_per_tick - context_->tick_left();
}

void Script::end_step() {
  if (predicted_) predicted_->end_step();
  context_->inputs.clear();
  if (!std::exchange(context_->has_run, false)) return;
  context_->refill();
  if (const auto failure = context_->run(&lua::close_data)) context_->report(*failure);
  context_->refill();
}

}  // namespace sidestep::script
