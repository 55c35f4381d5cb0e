#include "client/core/server_packet.hpp"

#include "protocol/proto/schema.hpp"

namespace sidestep::client {
namespace {

bool read_disconnect(std::string_view bytes, ServerPacket::Disconnect& out) {
  protocol::wire::Reader in{bytes};
  while (in.next()) {
    in.read(protocol::schema::Disconnect::reason, out.reason);
    in.read(protocol::schema::Disconnect::message, out.message);
  }
  return in.ok();
}

}  // namespace

bool ServerPacket::read(std::string_view bytes) {
  using Fields = protocol::schema::ServerPacket;
  snapshot_bytes_ = {};
  reliable_bytes_ = {};
  messages.clear();
  disconnect.reset();
  protocol::wire::Reader in{bytes};
  while (in.next()) {
    in.read(Fields::snapshot, snapshot_bytes_);
    in.read(Fields::reliable, reliable_bytes_);
    in.read(Fields::messages, messages);
    const auto last_words = in.get(Fields::disconnect);
    if (last_words && !read_disconnect(*last_words, disconnect.emplace(Disconnect{}))) return false;
  }
  return in.ok() && (!has_snapshot() || read_snapshot(snapshot_bytes_.bytes(), snapshot)) &&
         (!has_reliable() || read_segment(reliable_bytes_.bytes(), reliable));
}

}  // namespace sidestep::client
