#include "client/native/session.hpp"

namespace sidestep::client {

protocol::reliable::Status Session::send(const v1::ClientMessage& message) {
  return send_bytes(message.SerializeAsString());
}

bool Session::on_message(std::string_view bytes) {
  v1::ServerMessage message;
  if (!message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) return false;
  inbox_.push_back(std::move(message));
  return true;
}

}  // namespace sidestep::client
