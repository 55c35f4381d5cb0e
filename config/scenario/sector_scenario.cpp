#include <fmt/core.h>

#include <cmath>

#include "config/files/read_text.hpp"
#include "config/files/words.hpp"
#include "config/maps/loading.hpp"
#include "config/scenario/scenario.hpp"
#include "sim/sectors/moves.hpp"

namespace sidestep::config {
namespace {

/// How far a number may be from the one that is expected.
constexpr double kExpectedWithin = 0.01;
/// Blocks and their lines, over a whole file.
constexpr std::size_t kMaxSectorScenarioWork = 50'000'000;
constexpr double kFarthestUnits = sim::sectors::kFarthest.whole();

struct SectorStep {
  bool is_slide = false;
  sim::sectors::Body body;
  sim::sectors::Vec amount;  ///< Where to, or for a slide how far.
  sim::sectors::MoveOptions options;
  Place where;
  Node expected;  ///< Some or all of what is printed, if anything.
};

sim::Fixed read_units(const JsonValue& value, double least = -kFarthestUnits) {
  return sim::Fixed::from_decimal(value.number(least, kFarthestUnits));
}

sim::sectors::Body read_sector_body(const JsonValue& value) {
  value.allow_keys({"at", "radius", "height"});
  const std::vector<JsonValue> at = value.need("at").items();
  if (at.size() != 3) value.need("at").fail(R"("at" must be a list of three numbers: x, y and z)");
  sim::sectors::Body body{{read_units(at[0]), read_units(at[1])}, read_units(at[2])};
  if (const auto radius = value.find("radius")) body.radius = read_units(*radius, 0);
  if (const auto height = value.find("height")) body.height = read_units(*height, 0);
  return body;
}

SectorStep read_sector_step(const JsonValue& action) {
  action.allow_keys({"try", "slide", "to", "by", "dropoff", "line_flags", "step"});
  const auto tried = action.find("try");
  const auto slid = action.find("slide");
  if (!tried == !slid) action.fail("an action needs exactly one of try and slide");
  if (const auto wrong = action.find(slid ? "to" : "by")) {
    wrong->fail(R"(a try takes "to", and a slide takes "by")");
  }
  SectorStep step{.is_slide = slid.has_value(),
                  .body = read_sector_body(slid ? *slid : *tried),
                  .where = action.place()};
  const auto amount = action.need(slid ? "by" : "to").pair();
  step.amount = {read_units(amount[0]), read_units(amount[1])};
  if (const auto dropoff = action.find("dropoff")) step.options.may_drop = dropoff->boolean();
  if (const auto height = action.find("step")) step.options.step = read_units(*height, 0);
  if (const auto flags = action.find("line_flags")) {
    step.options.line_flags = static_cast<std::uint16_t>(flags->whole_number(0, UINT16_MAX));
  }
  return step;
}

std::vector<SectorStep> read_sector_steps(const JsonValue& root) {
  std::vector<SectorStep> steps;
  for (const JsonValue& action : root.need("actions").items()) {
    steps.push_back(read_sector_step(action));
  }
  const std::vector<JsonValue> results = expected_results(root, steps.size());
  const std::vector<std::string_view> of_slide{"at", "momentum"};
  const std::vector<std::string_view> of_try{"outcome", "reason",  "floor",
                                             "ceiling", "dropoff", "sector"};
  for (std::size_t i = 0; i < results.size(); ++i) {
    results[i].allow_keys(steps[i].is_slide ? of_slide : of_try);
    steps[i].expected = results[i];
  }
  return steps;
}

std::shared_ptr<const sim::SectorMap> read_scenario_level(const JsonValue& root) {
  const JsonValue wad = root.need("wad");
  const std::filesystem::path path = resolve(wad.place().source->path, wad.string());
  if (std::error_code ignored; !is_builtin(path) && !std::filesystem::exists(path, ignored)) {
    wad.fail("there is no file {}; its path counts from this file's folder",
             json_quoted(wad.text()));
  }
  const auto level = root.find("level");
  Budget budget{MapLimits{}};
  Source source = budget.read(path);
  if (!is_wad(source.text)) decode_map_text(source, budget);
  Warnings unheard;
  return read_sector_levels(source, level ? level->string() : "", budget, unheard).front().sectors;
}

std::string decimals_of(sim::sectors::Vec vec) {
  const auto decimal = [](sim::Fixed value) {
    return static_cast<double>(value.raw) / sim::Fixed::kOne;
  };
  return fmt::format("[{:.6f},{:.6f}]", decimal(vec.x), decimal(vec.y));
}

std::string slide_as_json(const sim::sectors::Space& space, const SectorStep& step) {
  sim::sectors::Slide result;
  slide(space, step.body, step.amount, step.options, result);
  return fmt::format(R"({{"at":{},"momentum":{}}})", decimals_of(result.at),
                     decimals_of(result.momentum));
}

std::string try_as_json(const sim::sectors::Space& space, const SectorStep& step) {
  sim::sectors::Attempt attempt;
  try_move(space, step.body, step.amount, step.options, attempt);
  const auto& [blocked, place, crossed] = attempt;
  std::string line =
      blocked ? fmt::format(R"({{"outcome":"blocked","reason":"{}")", name_of(blocked->reason))
              : R"({"outcome":"done")";
  if (!blocked || blocked->reason != sim::sectors::Reason::kLine) {
    line += fmt::format(R"(,"floor":{},"ceiling":{},"dropoff":{},"sector":{})", place.floor.whole(),
                        place.ceiling.whole(), place.dropoff.whole(), place.sector);
  }
  return line + '}';
}

/// About how much of the blockmap the step looks at.
std::size_t work_of(const sim::sectors::LineBlockmap& blockmap, const SectorStep& step) {
  const auto around = [&](sim::sectors::Vec at) { return extent_around(at, step.body.radius); };
  return blockmap.cost_of(step.is_slide
                              ? joined(around(step.body.at), around(step.body.at + step.amount))
                              : around(step.amount));
}

bool is_as_expected(const Node& expected, const Node& got) {
  if (!got || expected.is_null()) return !got && expected.is_null();
  if (expected.is_list() || got.is_list()) {
    return expected.is_list() && got.is_list() &&
           std::ranges::equal(expected.children(), got.children(), is_as_expected);
  }
  const std::optional<double> wanted = parse_decimal(expected.text());
  const std::optional<double> found = parse_decimal(got.text());
  return wanted && found ? std::abs(*wanted - *found) <= kExpectedWithin
                         : fold(expected.text()) == got.text();
}

/// The first member of `expected` that the printed line does not bear out, if any.
Node find_difference(const Node& expected, const std::string& line) {
  if (!expected) return {};
  const Document got{Source{.text = line}};
  for (const Node& member : expected.children()) {
    if (!is_as_expected(member, got.root()[fold(member.name())])) return member;
  }
  return {};
}

}  // namespace

std::optional<std::string> run_sector_scenario(const JsonValue& root, const PrintLine& print) {
  root.allow_keys({"about", "wad", "level", "actions", "expect"});
  const std::vector<SectorStep> steps = read_sector_steps(root);
  const std::shared_ptr<const sim::SectorMap> map = read_scenario_level(root);
  const sim::sectors::Layout layout{map};
  const std::vector<sim::sectors::Planes> planes = planes_of(*map);
  const sim::sectors::Space space{layout, planes};
  std::size_t work = 0;
  int number = 0;
  for (const SectorStep& step : steps) {
    ++number;
    work += work_of(layout.blockmap(), step);
    if (work > kMaxSectorScenarioWork) {
      step.where.fail(
          "by here the scenario's moves have passed more than {} lines, which is the limit",
          kMaxSectorScenarioWork);
    }
    const std::string line = step.is_slide ? slide_as_json(space, step) : try_as_json(space, step);
    print(line);
    if (const Node wrong = find_difference(step.expected, line)) {
      return fmt::format("{}: action {} differs in {}\n  got {}",
                         to_string(wrong.place().position()), number, json_quoted(wrong.name()),
                         line);
    }
  }
  return std::nullopt;
}

}  // namespace sidestep::config
