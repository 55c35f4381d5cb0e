// What a server packs for the predictor: sound rules with some bytes changed, and then snapshots.
#include <fuzzer/FuzzedDataProvider.h>

#include <array>
#include <string>
#include <tuple>

#include "sim/predict/payloads.hpp"
#include "sim/predict/predictor.hpp"
#include "tests/sim/characters/grounds.hpp"
#include "tests/sim/predict/course.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace sidestep::sim;
  using namespace sidestep::test;
  static const std::array sound{
      pack_rules({obstacle_course(), 30}), pack_rules({side_view_course(), 30}),
      pack_rules({isometric_course(), 30}), pack_rules({sector_course(), 30})};
  FuzzedDataProvider input{data, size};
  std::string bytes = sound[input.ConsumeIntegralInRange<std::size_t>(0, sound.size() - 1)];
  for (int edits = input.ConsumeIntegralInRange(0, 3); edits > 0; --edits) {
    const auto at = input.ConsumeIntegralInRange<std::size_t>(0, bytes.size() - 1);
    bytes.replace(at, 1, input.ConsumeRandomLengthString(10));
  }
  std::optional<Rules> rules = unpack_rules(bytes, 1 << 20);
  if (!rules) return 0;

  const int north = rules->game.kind == WorldKind::kSectors ? 192 : 0;
  Predictor predictor{std::move(*rules)};
  const auto small = [&] { return input.ConsumeIntegral<std::uint8_t>(); };
  const auto point = [&] {
    if (small() != 255) return Point{small() * 2, small() - north};
    return Point{input.ConsumeIntegral<int>(), input.ConsumeIntegral<int>()};
  };
  for (std::uint32_t call = 1; call < 100 && input.remaining_bytes() > 0; ++call) {
    const Microseconds now = Microseconds{call} * 30'000;
    const std::uint8_t id = small();
    const Point place = point();
    const std::uint8_t number = small();
    switch (small() % 6) {
      case 0:
        predictor.input(call,
                        {{place.x / 2 - 127, place.y / 2 - 63},
                         input.ConsumeIntegral<std::uint16_t>(),
                         number * 256U},
                        now);
        break;
      case 1:
        predictor.set_tile(call,
                           {{place.x / 32, place.y / 32}, number, static_cast<LevelId>(id % 3)});
        break;
      case 2:
        predictor.see(id, place, point().y, static_cast<Facing>(number % 8),
                      input.ConsumeRandomLengthString());
        break;
      case 3:
        predictor.set_plane(call, input.ConsumeRandomLengthString());
        break;
      case 4:
        predictor.spend_line(call, {number, static_cast<LevelId>(id % 2)});
        break;
      default:
        predictor.reconcile(id, call, number, place, input.ConsumeRandomLengthString(), now);
    }
    std::ignore = predictor.pose(id, now);
    std::ignore = predictor.planes(number, now);
  }
  return 0;
}
