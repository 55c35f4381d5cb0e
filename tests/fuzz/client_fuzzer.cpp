// What a server says to a client: a seat, a URL, and then packets.
#include <fuzzer/FuzzedDataProvider.h>
#include <google/protobuf/stubs/logging.h>

#include <cstdlib>

#include "client/bots/referee.hpp"
#include "client/core/sidestep_core.h"
#include "client/core/state_mirror.hpp"
#include "client/native/seat.hpp"
#include "client/native/url.hpp"
#include "protocol/netcode/packet.hpp"
#include "tests/client/scripted_server.hpp"
#include "tests/support/sample_tables.hpp"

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

// Straight to the mirror, since few random packets would reach an edit. Whatever is accepted must
// be told to listeners in a form that brings their own copy to the same table.
void fuzz_state(FuzzedDataProvider input) {
  StateMirror mirror;
  protocol::View view;
  sim::Table copy;
  while (input.remaining_bytes() > 0) {
    const bool is_part = input.ConsumeBool();
    const std::string bytes = input.ConsumeRandomLengthString();
    if (!(is_part ? mirror.read_state_part(bytes, view) : mirror.read_state_change(bytes, view))) {
      continue;
    }
    for (const std::string& news : mirror.take_news()) {
      const protocol::StateChange change = protocol::read_change(news).value();
      if (change.header.scope != protocol::Scope::SCOPE_ROOM) continue;
      copy = *protocol::apply_edits(change.edits, copy).value().table();
    }
    const sim::Table& room = mirror.state().room;
    if (room.depth() > protocol::kMaxStateDepth || test::as_sent(copy) != test::as_sent(room)) {
      std::abort();
    }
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
  sidestep::client::fuzz_state({data, size});
  return 0;
}
