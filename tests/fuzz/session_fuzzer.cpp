// Packets from two connected clients, and datagrams from anyone. A third client must not notice.
#include <fuzzer/FuzzedDataProvider.h>
#include <google/protobuf/stubs/logging.h>

#include <cstdlib>

#include "tests/server/rig.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace sidestep;
  using namespace sidestep::server;
  static const HostedWorld field = host_world(field_settings(), open_field(8, 8));
  const google::protobuf::LogSilencer quiet;

  Rig rig{{field}};
  const Guest& bystander = rig.join();
  Guest& over_udp = rig.join();
  Guest& over_websocket = rig.join(client::Transport::kWebSocket);

  FuzzedDataProvider input{data, size};
  while (input.remaining_bytes() > 0) {
    const std::string packet = input.ConsumeRandomLengthString(netcode::kMaxPayloadBytes);
    if (!packet.empty()) rig.inject(over_udp, packet);
    rig.inject(over_websocket, packet);
    rig.receive_datagram(bystander.address,
                         std::vector<std::uint8_t>{packet.begin(), packet.end()});
    rig.run(1);
  }
  const std::uint32_t tick = bystander.session.view().tick();
  rig.run(3);
  if (bystander.session.ending() || bystander.malformed > 0 ||
      bystander.session.view().tick() == tick || rig.metrics.rooms_failed.value() > 0) {
    std::abort();
  }
  return 0;
}
