#include <fmt/core.h>

#include <utility>

#include "config/files/read_text.hpp"
#include "config/files/words.hpp"
#include "config/scenario/scenario.hpp"
#include "sim/core/names.hpp"
#include "sim/world/world.hpp"

namespace sidestep::config {
namespace {

constexpr std::size_t kMaxScenarioBytes = std::size_t{2} << 20;
/// Notices and actions together, over a whole file.
constexpr int kMaxScenarioWork = 1'000'000;

class ScenarioRun;

/// One set of rules, as the world sees it. Every thing has one, so that every notice is listed.
class RulesBehaviour : public sim::Behaviour {
 public:
  RulesBehaviour(ScenarioRun& run, ScenarioRules rules) : run_{run}, rules_{std::move(rules)} {}

  [[nodiscard]] bool may_enter(const sim::World&, const sim::Question& question) const override {
    return answer(question, rules_.no_entry);
  }
  [[nodiscard]] bool may_cross(const sim::World&, const sim::Question& question) const override {
    return answer(question, rules_.no_entry);
  }
  [[nodiscard]] bool may_exit(const sim::World&, const sim::Question& question) const override {
    return answer(question, rules_.no_exit);
  }
  [[nodiscard]] bool may_uncross(const sim::World&, const sim::Question& question) const override {
    return answer(question, rules_.no_exit);
  }

  void entered(sim::World&, const sim::Contact& met) override { hear(sim::Notice::kEntered, met); }
  void exited(sim::World&, const sim::Contact& met) override { hear(sim::Notice::kExited, met); }
  void crossed(sim::World&, const sim::Contact& met) override { hear(sim::Notice::kCrossed, met); }
  void uncrossed(sim::World&, const sim::Contact& met) override {
    hear(sim::Notice::kUncrossed, met);
  }
  void bumped(sim::World&, const sim::Contact& met) override { hear(sim::Notice::kBumped, met); }

 private:
  static bool answer(const sim::Question& question, sim::HeadingSet refused) {
    return question.usual_answer && !(question.heading && refused.contains(*question.heading));
  }

  void hear(sim::Notice notice, const sim::Contact& contact);

  ScenarioRun& run_;
  ScenarioRules rules_;
};

/// An entity's kind is its index in the scenario.
class ScenarioRun {
 public:
  explicit ScenarioRun(const TileScenario& scenario)
      : scenario_{scenario}, world_{std::make_shared<sim::TileMap>(scenario.map), 0, behaviours()} {
    for (const ScenarioEntity& entity : scenario.entities) {
      sim::EntitySpec spec = entity.spec;
      spec.kind = static_cast<sim::EntityKindId>(ids_.size());
      ids_.push_back(world_.spawn(spec, sim::position_of(entity.at)));
      if (!ids_.back()) {
        entity.where.fail("an entity may cover at most {} tiles", sim::kMaxTilesPerEntity);
      }
      check_work(entity.where);
    }
    started_ = true;
  }

  ScenarioResult take(const ScenarioStep& step) {
    const sim::MoveResult move = perform(step.action, {});
    check_work(step.where);
    ScenarioResult result{move.outcome, move.moved, {}, std::exchange(events_, {})};
    for (const sim::Entity& entity : world_.entities()) {
      result.at.emplace(entity.spec.kind, sim::pixel_of(entity.position));
    }
    return result;
  }

  void hear(sim::Notice notice, const sim::Contact& contact, const ScenarioRules& rules) {
    static constexpr std::array kNames{"exited", "uncrossed", "entered", "crossed", "bumped"};
    if (!spend_work() || !started_) return;
    const auto index = static_cast<std::size_t>(notice);
    events_.push_back(
        fmt::format("{} {} {}", kNames[index], name_of(contact.mover), name_of(contact.thing)));
    for (const ScenarioAction& action : rules.on_notice[index]) {
      if (!spend_work()) return;
      perform(action, contact);
    }
  }

 private:
  sim::Behaviours behaviours() {
    sim::Behaviours all{.tiles = {{}},
                        .outside = std::make_shared<RulesBehaviour>(*this, ScenarioRules{})};
    for (const ScenarioRules& rules : scenario_.tile_rules) {
      all.tiles[0].push_back(std::make_shared<RulesBehaviour>(*this, rules));
    }
    for (const ScenarioEntity& entity : scenario_.entities) {
      all.entities.push_back(std::make_shared<RulesBehaviour>(*this, entity.rules));
    }
    return all;
  }

  /// A hook may not throw, so it only counts; `check_work` throws once the world has returned.
  bool spend_work() { return ++work_ <= kMaxScenarioWork; }

  void check_work(const Place& where) const {
    if (work_ <= kMaxScenarioWork) return;
    where.fail(
        "by here the scenario has set off more than {} notices and actions, which is the limit",
        kMaxScenarioWork);
  }

  [[nodiscard]] std::string name_of(const sim::Thing& thing) const {
    if (const auto* tile = std::get_if<sim::Tile>(&thing)) {
      return fmt::format("{},{}", tile->cell.column, tile->cell.row);
    }
    return scenario_.entities[world_.find(std::get<sim::EntityId>(thing))->spec.kind].id;
  }

  sim::MoveResult perform(const ScenarioAction& action, const sim::Contact& contact) {
    using enum ScenarioAction::Subject;
    sim::EntityId id = action.subject == kNamed ? ids_[action.entity] : contact.mover;
    if (action.subject == kSelf) id = std::get<sim::EntityId>(contact.thing);
    switch (action.verb) {
      case ScenarioAction::Verb::kSlide:
        return world_.slide(id, action.amount);
      case ScenarioAction::Verb::kJump:
        return world_.jump(id, action.amount);
      case ScenarioAction::Verb::kJumpTo:
        return world_.jump_to(id, {action.amount.x, action.amount.y});
      case ScenarioAction::Verb::kMove:
        return world_.move(id, action.amount);
      case ScenarioAction::Verb::kDespawn:
        break;
    }
    return {world_.despawn(id) ? sim::Outcome::kDone : sim::Outcome::kRefused};
  }

  const TileScenario& scenario_;
  sim::World world_;
  std::vector<sim::EntityId> ids_;
  std::vector<std::string> events_;
  std::int64_t work_ = 0;
  bool started_ = false;  ///< The overlaps that a scenario starts with are not announced.
};

void RulesBehaviour::hear(sim::Notice notice, const sim::Contact& contact) {
  run_.hear(notice, contact, rules_);
}

std::string result_as_json(const TileScenario& scenario, const ScenarioResult& result) {
  const auto place_as_json = [&](const auto& place) {
    const auto& [entity, at] = place;
    return fmt::format("{}:[{},{}]", json_quoted(scenario.entities[entity].id), at.x, at.y);
  };
  return fmt::format(R"({{"outcome":"{}","moved":{},"at":{{{}}},"events":[{}]}})",
                     sim::kOutcomeNames[static_cast<std::size_t>(result.outcome)], result.moved,
                     join_with(result.at, ",", place_as_json),
                     join_with(result.events, ",", json_quoted));
}

std::optional<std::string> run_tile_scenario(const TileScenario& scenario, const PrintLine& print) {
  ScenarioRun run{scenario};
  int number = 0;
  for (const ScenarioStep& step : scenario.steps) {
    ++number;
    const ScenarioResult result = run.take(step);
    const std::string line = result_as_json(scenario, result);
    print(line);
    if (step.expected && *step.expected != result) {
      return fmt::format("{}: action {} differs\n  expected {}\n  got      {}",
                         to_string(step.expected_where.position()), number,
                         result_as_json(scenario, *step.expected), line);
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> run_scenario(const std::filesystem::path& file, const PrintLine& print) {
  const Document document{Source{file, read_text(file, kMaxScenarioBytes)}};
  const JsonValue root{document.root()};
  if (root.find("wad") || root.find("level")) return run_sector_scenario(root, print);
  return run_tile_scenario(read_tile_scenario(root), print);
}

}  // namespace sidestep::config
