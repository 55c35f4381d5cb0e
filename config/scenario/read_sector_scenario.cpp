#include <fmt/core.h>

#include <cstdint>
#include <string_view>
#include <system_error>

#include "config/files/read_text.hpp"
#include "config/files/unicode.hpp"
#include "config/maps/formats.hpp"
#include "config/maps/wad/sector_file.hpp"
#include "config/scenario/scenario.hpp"

namespace sidestep::config {
namespace {

constexpr double kFarthestUnits = sim::sectors::kFarthest.whole();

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

void read_sector_expectations(const JsonValue& expect, std::vector<SectorStep>& steps) {
  const std::vector<JsonValue> results = expected_results(expect, steps.size());
  const std::vector<std::string_view> of_slide{"at", "momentum"};
  const std::vector<std::string_view> of_try{"outcome", "reason",  "floor",
                                             "ceiling", "dropoff", "sector"};
  for (std::size_t i = 0; i < steps.size(); ++i) {
    results[i].allow_keys(steps[i].is_slide ? of_slide : of_try);
    steps[i].expected = results[i];
  }
}

std::shared_ptr<const sim::SectorMap> read_scenario_level(const JsonValue& root,
                                                          const std::filesystem::path& file) {
  const JsonValue wad = root.need("wad");
  const std::filesystem::path path = resolve(file, wad.string());
  if (std::error_code ignored; !is_builtin(path) && !std::filesystem::exists(path, ignored)) {
    wad.fail(fmt::format("there is no file {}; its path counts from this file's folder",
                         json_quoted(wad.text())));
  }
  const auto level = root.find("level");
  Budget budget{MapLimits{}};
  Source source = budget.read(path);
  if (!is_wad(source.text)) decode_map_text(source, budget);
  Warnings unheard;
  return read_sector_levels(source, level ? level->string() : "", budget, unheard).front().map;
}

}  // namespace

SectorScenario read_sector_scenario(const JsonValue& root, const std::filesystem::path& file) {
  root.allow_keys({"about", "wad", "level", "actions", "expect"});
  SectorScenario scenario;
  for (const JsonValue& action : root.need("actions").items()) {
    scenario.steps.push_back(read_sector_step(action));
  }
  if (const auto expect = root.find("expect")) read_sector_expectations(*expect, scenario.steps);
  scenario.map = read_scenario_level(root, file);
  return scenario;
}

}  // namespace sidestep::config
