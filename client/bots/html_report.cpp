#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <string_view>

#include "client/bots/report.hpp"

namespace sidestep::client {
namespace {

constexpr std::string_view kStyle = R"(
:root { color-scheme: light dark; font: 15px/1.4 system-ui, sans-serif }
body { max-width: 62rem; margin: 2rem auto; padding: 0 1rem }
h1 { font-size: 1.4rem; overflow-wrap: anywhere }
pre { overflow-x: auto }
main { display: grid; grid-template-columns: repeat(auto-fit, minmax(18rem, 1fr)); gap: 1.5rem }
figure { margin: 0 }
svg text { font-size: 13px; fill: currentColor }
line { stroke: #8886 }
polyline { fill: none; stroke: currentColor; stroke-width: 2; stroke-linejoin: round }
.s0 { color: #2f7ed8 } .s1 { color: #d9730d } .s2 { color: #2e9e6b } .failed { color: #d33 }
)";

// A plot's area within its picture of 420 by 200.
constexpr double kPlotLeft = 50;
constexpr double kPlotWidth = 350;
constexpr double kPlotBottom = 175;
constexpr double kPlotHeight = 165;

struct Series {
  const char* name;
  std::function<std::optional<double>(const LoadSample&)> value;
};

std::string as_markup(std::string_view text) {
  std::string markup;
  for (const char letter : text) {
    const bool special = letter == '<' || letter == '>' || letter == '&';
    markup += special ? fmt::format("&#{};", static_cast<int>(letter)) : std::string{letter};
  }
  return markup;
}

/// The least of 1, 2, 4, 6, 8, 10, 20 and so on that is at least `value`.
double round_top(double value) {
  if (value <= 0) return 1;
  const double unit = std::pow(10, std::floor(std::log10(value)));
  return value <= unit ? unit : std::ceil(value / unit / 2) * 2 * unit;
}

std::string axes(double last_second, double top) {
  std::string svg;
  for (const double share : {0.0, 0.5, 1.0}) {
    svg += fmt::format(
        R"(<line x1="{0}" x2="{1}" y1="{2}" y2="{2}"/><text x="{3}" y="{4}" text-anchor="end">{5:g})"
        R"(</text><text x="{6}" y="195" text-anchor="middle">{7:g} s</text>)",
        kPlotLeft, kPlotLeft + kPlotWidth, kPlotBottom - share * kPlotHeight, kPlotLeft - 6,
        kPlotBottom - share * kPlotHeight + 4, share * top, kPlotLeft + share * kPlotWidth,
        std::round(share * last_second * 10) / 10);
  }
  return svg;
}

/// Empty if there is nothing to draw.
std::string plot(const char* title, const std::vector<LoadSample>& timeline,
                 const std::vector<Series>& all) {
  std::optional<double> highest;
  for (const Series& series : all) {
    for (const LoadSample& sample : timeline) highest = std::max(highest, series.value(sample));
  }
  if (!highest) return {};
  const double top = round_top(*highest);
  const double last_second = timeline.back().at_seconds;
  std::string legend;
  std::string lines;
  for (std::size_t index = 0; index < all.size(); ++index) {
    std::string points;
    for (const LoadSample& sample : timeline) {
      const std::optional<double> value = all[index].value(sample);
      if (!value) continue;
      points +=
          fmt::format("{:.1f},{:.1f} ", kPlotLeft + sample.at_seconds / last_second * kPlotWidth,
                      kPlotBottom - *value / top * kPlotHeight);
    }
    if (points.empty()) continue;
    legend += fmt::format(R"( <span class="s{}">{}</span>)", index, all[index].name);
    lines += fmt::format(R"(<polyline class="s{}" points="{}"/>)", index, points);
  }
  return fmt::format(
      R"(<figure><figcaption><b>{0}</b>{1}</figcaption>)"
      R"(<svg viewBox="0 0 420 200" role="img" aria-label="{0}">{2}{3}</svg></figure>)"
      "\n",
      title, legend, axes(last_second, top), lines);
}

std::string plots(const std::vector<LoadSample>& timeline) {
  const auto own = [](const char* name, auto LoadSample::* figure) {
    return Series{name, [figure](const LoadSample& sample) { return sample.*figure; }};
  };
  const auto served = [](const char* name, double ServerFigures::* figure) {
    return Series{name, [figure](const LoadSample& sample) {
                    return sample.server ? std::optional{*sample.server.*figure} : std::nullopt;
                  }};
  };
  const auto spread = [](Percentiles LoadSample::* times) {
    return std::vector<Series>{
        {"p50", [times](const LoadSample& sample) { return (sample.*times).p50; }},
        {"p99", [times](const LoadSample& sample) { return (sample.*times).p99; }}};
  };
  return plot("Players", timeline, {own("", &LoadSample::players)}) +
         plot("Snapshots a second, per client", timeline,
              {own("", &LoadSample::snapshots_per_client_s)}) +
         plot("Bytes down a second, per client", timeline,
              {own("", &LoadSample::down_bytes_per_client_s)}) +
         plot("Input to acknowledgement, ms", timeline, spread(&LoadSample::input_to_ack_ms)) +
         plot("Snapshot gap, ms", timeline, spread(&LoadSample::snapshot_gap_ms)) +
         plot("CPU, cores", timeline,
              {own("bots", &LoadSample::bots_cpu), served("server", &ServerFigures::cpu)}) +
         plot("Tick, ms", timeline,
              {served("receive", &ServerFigures::receive_ms),
               served("simulate", &ServerFigures::simulate_ms),
               served("snapshot", &ServerFigures::snapshot_ms)}) +
         plot("Tick lateness at p99, ms", timeline, {served("", &ServerFigures::late_p99_ms)}) +
         plot("Server memory, MiB", timeline, {served("", &ServerFigures::memory_mib)});
}

std::string remarks(const LoadReport& report) {
  std::string items;
  const auto add = [&](const std::string& text) { items += "<li>" + as_markup(text) + "</li>\n"; };
  for (const std::string& complaint : complaints(report)) add(complaint);
  for (const Trial& trial : report.trials) add(to_text(trial));
  return items.empty() ? items : "<ul>\n" + items + "</ul>\n";
}

}  // namespace

std::string to_html(const LoadReport& report, const std::string& title) {
  return fmt::format(R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>{0}</title><style>{1}</style>
<h1>{0}: <span class="{2}">{2}</span></h1>
{3}<pre>{4}</pre>
<main>
{5}</main></html>
)",
                     as_markup(title), kStyle, report.passed() ? "passed" : "failed",
                     remarks(report), as_markup(to_text(report)), plots(report.timeline));
}

}  // namespace sidestep::client
