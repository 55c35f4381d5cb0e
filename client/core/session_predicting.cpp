// How a session feeds its predictor, and the predicted script that runs in it.
#include "client/core/script_runner.hpp"
#include "client/core/session_parts.hpp"

namespace sidestep::client {
namespace {

sim::EntityDetails details_of(const protocol::EntityState& entity,
                              const protocol::WorldData& world) {
  const protocol::Traits& traits = entity.traits;
  const protocol::Status& status = entity.status;
  const int usual_health =
      traits.kind < world.abilities.size() ? world.abilities[traits.kind].max_health : 0;
  return {.properties = traits.properties,
          .looks = {.move = status.move,
                    .action = status.action,
                    .stage = static_cast<std::uint8_t>(status.stage),
                    .aim = static_cast<std::uint16_t>(entity.stance.aim << 8),
                    .health = status.health,
                    .max_health = traits.max_health != 0 ? traits.max_health : usual_health},
          .container = traits.container,
          .name = traits.name};
}

std::vector<std::string> state_names_in(const sim::Value& list,
                                        const std::vector<std::string>& built_in) {
  if (list.table() == nullptr) return built_in;
  std::vector<std::string> names;
  for (const auto& [number, name] : *list.table()) {
    if (names.size() < protocol::kStateCount) names.push_back(name.string() ? *name.string() : "");
  }
  return names;
}

}  // namespace

bool SessionCore::predict() {
  if (world_.rules) predictor_ = sim::Predictor::from_rules(*world_.rules, *world_.game);
  return predictor_ != nullptr;
}

bool SessionCore::reconcile(const protocol::Snapshot& snapshot, Time now) {
  if (runner_) runner_->prepare(snapshot.tick, snapshot.last_input);
  bool sound = true;
  for (const protocol::SectorChange& change : snapshot.sectors) {
    sound &= predictor_->set_plane(snapshot.tick, change.state);
  }
  for (const protocol::EntityState& entity : view_.slots()) {
    if (entity.id == 0) continue;
    if (!predictor_->see(entity.id, entity.place.corner, entity.stance.elevation,
                         static_cast<sim::Facing>(entity.place.facing), entity.traits.body)) {
      sound = false;
    } else if (entity.id == self_id() || predictor_->has_script()) {
      predictor_->describe(details_of(entity, world_));
    }
  }
  return predictor_->reconcile(self_id(), snapshot.tick, snapshot.last_input, snapshot.origin,
                               snapshot.own, microseconds_of(now)) &&
         sound;
}

std::optional<sim::Pose> SessionCore::pose(std::uint32_t entity, Time now) const {
  return predictor_ ? predictor_->pose(entity, microseconds_of(now)) : std::nullopt;
}

void SessionCore::pass_tables_to_script() {
  const StateMirror& mirror = parts_->mirror;
  if (mirror.script() != parts_->script) {
    if (parts_->built_in_moves.empty()) {
      parts_->built_in_moves = world_.move_states;
      parts_->built_in_actions = world_.action_states;
    }
    const sim::Table& script = parts_->script = mirror.script();
    world_.move_states = state_names_in(script.get("move_states"), parts_->built_in_moves);
    world_.action_states = state_names_in(script.get("action_states"), parts_->built_in_actions);
    if (predictor_ && !runner_) runner_ = make_script_runner(*predictor_);
    if (!runner_) script_status_ = {script.empty() ? ScriptState::kNone : ScriptState::kUnused};
    on_script();
  }
  if (runner_) runner_->add_change(mirror.tick(), mirror.state(), mirror.script());
}

bool SessionCore::read_custom(std::string_view message, std::string_view custom) {
  using Fields = protocol::schema::Custom;
  std::string_view name;
  protocol::wire::Submessage value;
  std::uint32_t tick = 0;
  for (protocol::wire::Reader in{custom}; runner_ && in.next();) {
    in.read(Fields::name, name);
    in.read(Fields::value, value);
    in.read(Fields::predicted_tick, tick);
  }
  if (tick == 0) return on_message(message);
  const std::optional<std::string> news = runner_->hear_echo(message, name, value.bytes(), tick);
  return !news || on_message(*news);
}

void SessionCore::hear_from_script() {
  if (!runner_) return;
  for (const std::string& effect : runner_->take_effects()) on_message(effect);
  if (script_status_ == runner_->status()) return;
  script_status_ = runner_->status();
  on_script();
}

}  // namespace sidestep::client
