// Loads square maps with 10% walls, in every form that a map can be saved in.

#include <benchmark/benchmark.h>
#include <malloc.h>

#include <fstream>
#include <string>

#include "config/maps/load_map.hpp"
#include "tests/config/maps/map_writer.hpp"
#include "tests/support/temp_dir.hpp"

namespace sidestep::test {
namespace {

/// The most memory that the process has held since the last call, after which it counts anew.
double take_peak_bytes() {
  std::ifstream status{"/proc/self/status"};
  std::string word;
  while (status >> word && word != "VmHWM:") {
  }
  double kibibytes = 0;
  status >> kibibytes;
  malloc_trim(0);
  std::ofstream{"/proc/self/clear_refs"} << 5;
  return kibibytes * 1024;
}

void load_square_map(benchmark::State& state, std::string_view form) {
  const auto side = static_cast<int>(state.range(0));
  const TempDir folder;
  const std::filesystem::path file =
      folder.write("map", write_map(form, scatter_walls(side), side));
  take_peak_bytes();
  const double before = take_peak_bytes();
  for ([[maybe_unused]] auto iteration : state) {
    const config::MapFile map = config::load_maps({.map = file});
    if (map.levels[0].solid_tiles.size() == 0) state.SkipWithError("no walls");
  }
  const double cells = 1.0 * side * side;
  const double peak = take_peak_bytes() - before;
  state.counters["per_cell"] = {
      cells, benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
  state.counters["peak_bytes"] = peak;
  state.counters["bytes_per_cell"] = peak / cells;
}

}  // namespace
}  // namespace sidestep::test

int main(int argc, char** argv) {
  for (const std::string_view form : sidestep::test::kMapForms) {
    benchmark::RegisterBenchmark(std::string{form}.c_str(), sidestep::test::load_square_map, form)
        ->RangeMultiplier(2)
        ->Range(512, 2048)
        ->Unit(benchmark::kMillisecond);
  }
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
