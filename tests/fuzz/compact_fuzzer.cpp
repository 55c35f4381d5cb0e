// Compact snapshots of a crowd, some lost and at last some damaged, and then any bytes at all.
// Until the damage, the client must be shown the truth.
#include <fuzzer/FuzzedDataProvider.h>

#include <cstdlib>

#include "tests/support/random_crowd.hpp"
#include "tests/support/snapshot_client.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace sidestep;
  FuzzedDataProvider input{data, size};
  test::RandomCrowd crowd{
      5, [&](std::uint32_t count) { return input.ConsumeIntegralInRange(0U, count - 1); }};
  test::SnapshotClient client;
  client.builder.turn_compact();
  protocol::compact::Decoder skimmer;
  protocol::Snapshot skimmed;
  bool is_damaged = false;
  for (int turn = 0; turn < 200 && input.remaining_bytes() > 0; ++turn) {
    crowd.advance();
    std::string bytes = client.send(crowd.frame, crowd.camera, crowd.feedback());
    const auto fate = input.ConsumeIntegral<std::uint8_t>();
    if (fate % 4 == 1) continue;
    if (fate >= 224) bytes = input.ConsumeRandomLengthString();
    if (fate >= 192 && !bytes.empty()) {
      char& byte = bytes[input.ConsumeIntegralInRange<std::size_t>(0, bytes.size() - 1)];
      byte = static_cast<char>(byte ^ input.ConsumeIntegral<char>());
    }
    is_damaged = is_damaged || fate >= 192;
    (void)skimmer.read(bytes, nullptr, skimmed);
    const bool applied = client.apply(bytes, /*is_compact=*/true);
    if (fate % 4 != 2) client.builder.acknowledge(client.view.tick(), 0);
    if (is_damaged) continue;

    const auto truth = crowd.truth();
    bool is_true = applied && client.snapshot.own == crowd.feedback().own &&
                   client.view.origin() == crowd.camera.origin &&
                   skimmed.origin == crowd.camera.origin && skimmed.own == client.snapshot.own;
    for (const auto& [id, entity] : client.picture().entities) {
      is_true = is_true && truth.contains(id) && truth.at(id) == entity;
    }
    if (!is_true) std::abort();
  }
  return 0;
}
