#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "config/files/words.hpp"
#include "config/scenario/scenario.hpp"

namespace sidestep::config {
namespace {

/// How far a number may be from the one that is expected.
constexpr double kExpectedWithin = 0.01;
/// Blocks and their lines, over a whole file.
constexpr std::size_t kMaxSectorScenarioWork = 50'000'000;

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

std::optional<std::string> run_sector_scenario(const SectorScenario& scenario,
                                               const PrintLine& print) {
  const sim::sectors::Layout layout{scenario.map};
  const std::vector<sim::sectors::Planes> planes = planes_of(*scenario.map);
  const sim::sectors::Space space{layout, planes};
  std::size_t work = 0;
  int number = 0;
  for (const SectorStep& step : scenario.steps) {
    ++number;
    work += work_of(layout.blockmap(), step);
    if (work > kMaxSectorScenarioWork) {
      step.where.fail(
          fmt::format("by here the scenario's moves have passed more than {} "
                      "lines, which is the limit",
                      kMaxSectorScenarioWork));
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
