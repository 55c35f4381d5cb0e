#include <bit>
#include <chrono>

#include "client/core/script_runner.hpp"
#include "client/core/scripts/effect_ledger.hpp"
#include "client/core/scripts/table_timeline.hpp"
#include "protocol/values/custom_message.hpp"
#include "script/players.hpp"
#include "script/published.hpp"
#include "sim/predict/predicted_script.hpp"

namespace sidestep::client {
namespace {

/// How long a script that has passed a limit is left out, before it is tried again.
constexpr std::uint32_t kRestSeconds = 10;
/// For one replay: about a frame's time in a browser.
constexpr std::int64_t kMostReplayInstructions = 1'000'000;

// No platform but Linux gives a thread's CPU time in the same way.
double seconds_on_steady_clock() {
  return std::chrono::duration<double>{std::chrono::steady_clock::now().time_since_epoch()}.count();
}

std::uint64_t hash_of_encoded(std::string_view value) {
  return sim::Value{std::string{value}}.hash();
}

class LuaRunner final : public ScriptRunner, sim::PredictedScript, script::Host {
 public:
  explicit LuaRunner(sim::Predictor& predictor)
      : predictor_{&predictor}, ledger_{predictor.game().tick_rate} {}

  void add_change(std::uint32_t tick, const SharedState& state, const sim::Table& script) override {
    tables_.add(tick, state, script);
  }

  void prepare(std::uint32_t tick, std::uint32_t last_input) override {
    tables_.go_to_snapshot(tick);
    // A shot that the server spends as it is fired flies on here, and may yet repeat its echoes.
    const std::uint32_t settled =
        std::min(last_input, predictor_->first_unseen_shot().value_or(UINT32_MAX) - 1);
    ledger_.rewind(tick - std::min(tick, last_input - settled), settled);
    replay_instructions_ = 0;
    if (tables_.script() != loaded_ || tick >= retry_tick_) load();
  }

  std::optional<std::string> hear_echo(std::string_view message, std::string_view name,
                                       std::string_view value, std::uint32_t tick) override {
    return ledger_.add_echo({std::string{name}, hash_of_encoded(value), std::string{message}},
                            tick);
  }

  std::vector<std::string> take_effects() override { return ledger_.take_news(); }
  [[nodiscard]] const ScriptStatus& status() const override { return status_; }

 private:
  sim::World& world() { return predictor_->world_for_script(); }

  void load() {
    stop({});
    loaded_ = tables_.script();
    if (loaded_.empty()) return;
    const script::Services services{seconds_on_steady_clock, protocol::find_message_fault,
                                    protocol::encoded_bytes};
    auto loaded = script::load_published(loaded_, world(), services, *this);
    if (const auto* failure = std::get_if<script::Failure>(&loaded)) {
      const std::string problem = "it did not load: " + failure->problem;
      return failure->fault == script::Fault::kTime ? rest(problem)
                                                    : stop({ScriptState::kStopped, problem});
    }
    script_ = std::get<std::unique_ptr<script::Script>>(std::move(loaded));
    predictor_->set_script(this, script_->behaviours());
    status_ = {ScriptState::kRunning};
  }

  void stop(ScriptStatus status) {
    predictor_->set_script(nullptr, {});
    script_.reset();
    status_ = std::move(status);
    has_passed_limit_ = false;
    retry_tick_ = UINT32_MAX;
  }

  void rest(const std::string& problem) {
    stop({ScriptState::kStopped, problem});
    retry_tick_ =
        static_cast<std::uint32_t>(world().ticks()) + kRestSeconds * world().game().tick_rate;
  }

  // As a sim::PredictedScript, in the order of `Simulation::tick`

  void named(sim::EntityId player, const std::string& name) override {
    script::name_player(world(), player, name);
  }

  void restored(sim::EntityId player) override {
    player_ = player;
    tables_.restore(world(), player);
  }

  void begin_tick(std::uint32_t sequence, const sim::PlayerIntent& input) override {
    is_new_input_ = sequence > newest_sequence_;
    if (is_new_input_) replay_instructions_ = 0;
    newest_sequence_ = std::max(newest_sequence_, sequence);
    sequence_ = sequence;
    tick_ = static_cast<std::uint32_t>(world().ticks() + 1);
    script_->show_inputs({&input, 1});
    for (std::uint32_t left = input.intent.pressed; left != 0; left &= left - 1) {
      script_->on_press(player_, std::countr_zero(left));
    }
    script_->on_player_tick(player_);
  }

  void end_tick() override {
    replay_instructions_ += script_->instructions_used();
    script_->end_step();
    tables_.advance(world(), player_);
    if (has_passed_limit_) return rest(status_.problem);
    if (replay_instructions_ <= kMostReplayInstructions) return;
    rest("it ran too long: replaying the inputs took over " +
         std::to_string(kMostReplayInstructions) + " instructions");
  }

  // As a script::Host

  void send(sim::EntityId player, const std::string& name, const sim::Value& value) override {
    if (predicted_by != player_ || (player && player != player_)) return;
    std::string encoded;
    protocol::encode_value(value, encoded);
    ledger_.add_predicted(
        {name, hash_of_encoded(encoded), protocol::write_custom(name, value, tick_)}, sequence_,
        is_new_input_);
  }

  void send_to_viewers(std::uint32_t /*entity*/, const std::string& name,
                       const sim::Value& value) override {
    send({}, name, value);
  }

  // After a plain error it goes on, as it does on the server, so the two may well still agree.
  void failed(script::Fault fault, const std::string& message) override {
    if (!has_passed_limit_) status_.problem = message;
    has_passed_limit_ |= fault != script::Fault::kError && fault != script::Fault::kState;
  }

  sim::Predictor* predictor_;
  TableTimeline tables_;
  EffectLedger ledger_;

  sim::Table loaded_;
  std::unique_ptr<script::Script> script_;  ///< Null unless it is running.
  ScriptStatus status_;
  bool has_passed_limit_ = false;
  std::uint32_t retry_tick_ = UINT32_MAX;

  sim::EntityId player_;
  std::uint32_t sequence_ = 0;  ///< Of the input that is being played, as are the next two.
  std::uint32_t tick_ = 0;
  bool is_new_input_ = false;
  std::uint32_t newest_sequence_ = 0;
  std::int64_t replay_instructions_ = 0;
};

}  // namespace

std::unique_ptr<ScriptRunner> make_script_runner(sim::Predictor& predictor) {
  return std::make_unique<LuaRunner>(predictor);
}

}  // namespace sidestep::client
