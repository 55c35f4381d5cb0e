// A channel sends, fills packets, and hears from a peer that says whatever the input does.
#include <fuzzer/FuzzedDataProvider.h>

#include <cstdlib>
#include <tuple>

#include "protocol/reliable/channel.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace sidestep::protocol;
  constexpr std::size_t kLargest = 2000;
  FuzzedDataProvider input{data, size};
  reliable::Channel channel{{.max_receive_bytes = kLargest, .max_queued_bytes = 50000}};
  std::string field;
  reliable::Segment segment;
  for (Time now; input.remaining_bytes() > 0; now += std::chrono::milliseconds{60}) {
    if (input.ConsumeBool()) {
      std::ignore = channel.send(std::string(input.ConsumeIntegral<std::uint16_t>(), 'x'));
    }
    const auto budget = input.ConsumeIntegralInRange<std::size_t>(0, 1200);
    if (channel.fill(field, budget, now) && field.size() + 3 > budget) std::abort();

    field = input.ConsumeRandomLengthString();
    if (!read_segment(field, segment)) continue;
    std::vector<std::string> delivered;
    if (channel.receive(segment, delivered) != reliable::Status::kOk) break;
    for (const std::string& message : delivered) {
      if (message.size() > kLargest) std::abort();
    }
  }
  return 0;
}
