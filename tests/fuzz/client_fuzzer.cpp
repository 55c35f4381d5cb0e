// What a server says to a client: a seat, a URL, and then packets.
#include <fuzzer/FuzzedDataProvider.h>
#include <google/protobuf/stubs/logging.h>

#include <cstdlib>

#include "client/bots/referee.hpp"
#include "client/core/sidestep_core.h"
#include "client/native/seat.hpp"
#include "client/native/url.hpp"
#include "protocol/netcode/packet.hpp"
#include "tests/client/scripted_server.hpp"

namespace sidestep::client {
namespace {

template <class Read>
bool accepts(Read read) {
  try {
    read();
    return true;
  } catch (const Error&) {
    return false;
  }
}

void fuzz_client(FuzzedDataProvider input) {
  const google::protobuf::LogSilencer quiet;
  const std::string text = input.ConsumeRandomLengthString();
  accepts([&] { read_seat(text); });
  protocol::Url url;
  if (accepts([&] { url = server_url(text, "ws"); }) &&
      (url.origin() + url.target).find_first_of("\r\n ") != std::string::npos) {
    std::abort();
  }

  test::ScriptedServer server{Transport::kUdp};
  Referee referee;
  static const std::string world = protocol::encode_world({server.world.game, 20, {640, 480}});
  SidestepClient* flat =
      sidestep_client_new(reinterpret_cast<const std::uint8_t*>(world.data()),
                          static_cast<std::uint32_t>(world.size()), SIDESTEP_OPTION_UDP);
  double now_ms = 0;
  while (input.remaining_bytes() > 0) {
    const std::string bytes = input.ConsumeRandomLengthString();
    const std::vector<std::uint8_t> packet{bytes.begin(), bytes.end()};
    server.now += std::chrono::milliseconds{20};
    now_ms += 20;
    sidestep_client_receive(flat, packet.data(), static_cast<std::uint32_t>(packet.size()), now_ms);
    sidestep_client_frame(flat, now_ms);
    sidestep_client_next_packet(flat, now_ms);

    const Session::Read read = server.session.read_packet(packet, {});
    referee.watch(server.session, read, server.session.take_messages());
    server.session.add_input({});
    if (server.hear().ByteSizeLong() > protocol::netcode::kMaxPayloadBytes) std::abort();
  }
  sidestep_client_delete(flat);
}

}  // namespace
}  // namespace sidestep::client

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  sidestep::client::fuzz_client({data, size});
  return 0;
}
