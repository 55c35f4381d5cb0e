#include "tests/support/tcp_probe.hpp"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <sstream>
#include <stdexcept>

namespace sidestep::test {
namespace {

/// Calls `bind` or `connect` with that port of loopback.
bool at_loopback(decltype(&connect) call, int descriptor, int port, bool over_ipv6) {
  const std::uint16_t network_port = htons(static_cast<std::uint16_t>(port));
  const sockaddr_in v4{AF_INET, network_port, {htonl(INADDR_LOOPBACK)}};
  const sockaddr_in6 v6{AF_INET6, network_port, 0, in6addr_loopback};
  return over_ipv6 ? call(descriptor, reinterpret_cast<const sockaddr*>(&v6), sizeof v6) == 0
                   : call(descriptor, reinterpret_cast<const sockaddr*>(&v4), sizeof v4) == 0;
}

std::size_t big_endian_number(std::string_view bytes) {
  std::size_t number = 0;
  for (const unsigned char byte : bytes) number = number << 8 | byte;
  return number;
}

}  // namespace

int ProbeFrame::close_code() const {
  return opcode == kClose ? static_cast<int>(big_endian_number(payload.substr(0, 2))) : 0;
}

TcpProbe::TcpProbe(int port, bool over_ipv6)
    : port_{port}, socket_{socket(over_ipv6 ? AF_INET6 : AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)} {
  const timeval patience{60, 0};
  setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  setsockopt(socket_, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
  if (!at_loopback(connect, socket_, port, over_ipv6)) {
    close(socket_);
    throw std::runtime_error{"cannot connect to port " + std::to_string(port)};
  }
}

TcpProbe::~TcpProbe() { close(socket_); }

void TcpProbe::send(std::string_view bytes) const {
  // A server that has already refused may not take it all, and the next read shows that.
  ::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

bool TcpProbe::fill(std::size_t bytes) {
  while (inbox_.size() < bytes) {
    char chunk[16384];
    const ssize_t got = recv(socket_, chunk, sizeof chunk, 0);
    if (got < 0 && errno == EINTR) continue;
    if (got < 0 && errno == EAGAIN) throw std::runtime_error{"the server said nothing"};
    if (got <= 0) return false;
    inbox_.append(chunk, got);
  }
  return true;
}

std::string TcpProbe::take(std::size_t bytes) {
  fill(bytes);
  std::string taken = inbox_.substr(0, bytes);
  inbox_.erase(0, bytes);
  return taken;
}

bool TcpProbe::reads_end() { return !fill(1); }

ProbeResponse TcpProbe::read_response(bool has_body) {
  while (inbox_.find("\r\n\r\n") == std::string::npos) {
    if (!fill(inbox_.size() + 1)) return {};
  }
  std::istringstream head{take(inbox_.find("\r\n\r\n") + 4)};
  ProbeResponse response;
  std::string line;
  std::getline(head >> line >> response.status, line);
  while (std::getline(head, line) && line != "\r") {
    const std::size_t colon = line.find(": ");
    std::string name = line.substr(0, colon);
    std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::tolower(c); });
    response.headers[name] = line.substr(colon + 2, line.size() - colon - 3);
  }
  if (has_body && response.headers.contains("content-length")) {
    response.body = take(std::stoul(response.headers["content-length"]));
  }
  return response;
}

ProbeResponse TcpProbe::request(std::string_view method, std::string_view target,
                                std::string_view headers, std::string_view body) {
  std::ostringstream text;
  text << method << ' ' << target << " HTTP/1.1\r\nHost: 127.0.0.1:" << port_ << "\r\n" << headers;
  if (!body.empty()) text << "Content-Length: " << body.size() << "\r\n";
  text << "\r\n" << body;
  send(text.str());
  return read_response(method != "HEAD");
}

ProbeResponse TcpProbe::upgrade(std::string_view target, std::string_view headers) {
  return request("GET", target,
                 "Connection: keep-alive, Upgrade\r\nUpgrade: websocket\r\n"
                 "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n" +
                     std::string{headers});
}

void TcpProbe::send_frame(int opcode, std::string_view payload, bool is_last) const {
  const int length_bytes = payload.size() < 126 ? 0 : payload.size() < 65536 ? 2 : 8;
  const std::size_t length_code = length_bytes == 0   ? payload.size()
                                  : length_bytes == 2 ? 126
                                                      : 127;
  std::string frame{static_cast<char>(opcode | (is_last ? 0x80 : 0)),
                    static_cast<char>(0x80 | length_code)};
  for (int byte = length_bytes - 1; byte >= 0; --byte) {
    frame += static_cast<char>(payload.size() >> 8 * byte);
  }
  constexpr std::string_view kMask = "mask";
  frame += kMask;
  for (std::size_t at = 0; at < payload.size(); ++at) {
    frame += static_cast<char>(payload[at] ^ kMask[at % 4]);
  }
  send(frame);
}

ProbeFrame TcpProbe::read_frame() {
  if (!fill(2)) return {};
  const std::string head = take(2);
  std::size_t size = head[1] & 0x7F;
  if (size >= 126) size = big_endian_number(take(size == 126 ? 2 : 8));
  return {head[0] & 0x0F, take(size)};
}

ProbeFrame TcpProbe::read_frame(int opcode) {
  ProbeFrame frame = read_frame();
  while (frame.opcode != opcode && frame.opcode != -1) frame = read_frame();
  return frame;
}

int free_tcp_port() {
  const int descriptor = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  at_loopback(bind, descriptor, 0, false);
  sockaddr_in bound{};
  socklen_t size = sizeof bound;
  getsockname(descriptor, reinterpret_cast<sockaddr*>(&bound), &size);
  close(descriptor);
  return ntohs(bound.sin_port);
}

bool has_ipv6_loopback() {
  const int descriptor = socket(AF_INET6, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const bool bound = at_loopback(bind, descriptor, 0, true);
  close(descriptor);
  return bound;
}

}  // namespace sidestep::test
