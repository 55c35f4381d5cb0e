#include "server/transport/udp/udp_socket.hpp"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <system_error>

#include "server/core/log.hpp"

namespace sidestep::server {

struct DatagramSlots {
  struct Slot {
    iovec part;
    sockaddr_storage peer;
    alignas(cmsghdr)
        std::array<char, CMSG_SPACE(sizeof(in6_pktinfo)) + CMSG_SPACE(sizeof(timespec))> control;
    std::array<std::uint8_t, netcode::kMaxPacketBytes + 1> bytes;
  };

  DatagramSlots() {
    for (int at = 0; at < UdpSocket::kBatchSize; ++at) clear(at);
  }

  void clear(int at) {
    Slot& slot = slots[at];
    slot.part = {slot.bytes.data(), slot.bytes.size()};
    headers[at].msg_hdr = {.msg_name = &slot.peer,
                           .msg_namelen = sizeof slot.peer,
                           .msg_iov = &slot.part,
                           .msg_iovlen = 1,
                           .msg_control = slot.control.data(),
                           .msg_controllen = slot.control.size()};
  }

  std::array<mmsghdr, UdpSocket::kBatchSize> headers{};
  std::array<Slot, UdpSocket::kBatchSize> slots{};
};

namespace {

constexpr int kWantedBufferBytes = 4 << 20;
/// What a small one takes of a buffer, with most network cards.
constexpr int kBytesForEachDatagram = 2304;

void set_socket_option(int descriptor, int level, int option, int value) {
  setsockopt(descriptor, level, option, &value, sizeof value);
}

/// Gives its size, in which Linux counts what it keeps beside each datagram.
int enlarge_buffer(int descriptor, int option, const char* system_setting) {
  set_socket_option(descriptor, SOL_SOCKET, option, kWantedBufferBytes);
  int given = 0;
  socklen_t size = sizeof given;
  getsockopt(descriptor, SOL_SOCKET, option, &given, &size);
  // Linux reports twice what it granted.
  if (given / 2 >= kWantedBufferBytes) return given;
  log_warning(
      "a UDP buffer is only {} KiB, which loses packets past a few hundred players; raise "
      "{} to {}",
      given / 2048, system_setting, kWantedBufferBytes);
  return given;
}

netcode::Address dialled_address(const cmsghdr* control) {
  if (control->cmsg_level == IPPROTO_IP) {
    netcode::Address::V4 ip{};
    std::memcpy(ip.data(), CMSG_DATA(control) + offsetof(in_pktinfo, ipi_spec_dst), ip.size());
    return netcode::Address::v4(ip, 0);
  }
  netcode::Address::V6 ip{};
  std::memcpy(ip.data(), CMSG_DATA(control) + offsetof(in6_pktinfo, ipi6_addr), ip.size());
  return netcode::Address::v6(ip, 0);
}

/// The stamp is by the wall clock, which may since have been set.
Duration time_waited(const cmsghdr* control, std::chrono::system_clock::time_point now) {
  timespec stamp{};
  std::memcpy(&stamp, CMSG_DATA(control), sizeof stamp);
  const Duration waited = now.time_since_epoch() - std::chrono::seconds{stamp.tv_sec} -
                          std::chrono::nanoseconds{stamp.tv_nsec};
  return std::clamp<Duration>(waited, {}, std::chrono::milliseconds{100});
}

template <class Info>
void set_control(msghdr& header, int level, int type, const Info& info) {
  header.msg_controllen = CMSG_SPACE(sizeof info);
  auto* control = static_cast<cmsghdr*>(header.msg_control);
  control->cmsg_len = CMSG_LEN(sizeof info);
  control->cmsg_level = level;
  control->cmsg_type = type;
  std::memcpy(CMSG_DATA(control), &info, sizeof info);
}

void set_source(msghdr& header, const netcode::Address& local) {
  if (local == netcode::Address{}) {
    header.msg_controllen = 0;
  } else if (local.is_v4()) {
    in_pktinfo info{};
    std::memcpy(&info.ipi_spec_dst, local.ip().data(), sizeof info.ipi_spec_dst);
    set_control(header, IPPROTO_IP, IP_PKTINFO, info);
  } else {
    in6_pktinfo info{};
    std::memcpy(&info.ipi6_addr, local.ip().data(), sizeof info.ipi6_addr);
    set_control(header, IPPROTO_IPV6, IPV6_PKTINFO, info);
  }
}

}  // namespace

UdpSocket::UdpSocket(const netcode::Address& address)
    : descriptor_{socket(address.is_v4() ? AF_INET : AF_INET6,
                         SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)},
      is_v6_{!address.is_v4()} {
  if (is_v6_) set_socket_option(descriptor_, IPPROTO_IPV6, IPV6_V6ONLY, 0);
  if (std::ranges::all_of(address.ip(), [](std::uint8_t byte) { return byte == 0; })) {
    set_socket_option(descriptor_, is_v6_ ? IPPROTO_IPV6 : IPPROTO_IP,
                      is_v6_ ? IPV6_RECVPKTINFO : IP_PKTINFO, 1);
  }
  sockaddr_storage name{};
  const socklen_t size = address.to_sockaddr(name);
  if (descriptor_ < 0 || bind(descriptor_, reinterpret_cast<sockaddr*>(&name), size) != 0) {
    const int failure = errno;
    close(descriptor_);
    throw std::system_error{failure, std::generic_category(),
                            "cannot listen for UDP on " + to_string(address)};
  }
  capacity_ = enlarge_buffer(descriptor_, SO_RCVBUF, "net.core.rmem_max") / kBytesForEachDatagram;
  enlarge_buffer(descriptor_, SO_SNDBUF, "net.core.wmem_max");
}

UdpSocket::~UdpSocket() { close(descriptor_); }

void UdpSocket::stamp_arrivals() const {
  set_socket_option(descriptor_, SOL_SOCKET, SO_TIMESTAMPNS, 1);
}

ReceiveBatch::ReceiveBatch(const UdpSocket& socket)
    : socket_{&socket}, slots_{std::make_unique<DatagramSlots>()} {}

ReceiveBatch::~ReceiveBatch() = default;

std::span<const Datagram> ReceiveBatch::receive() {
  const int count =
      recvmmsg(socket_->descriptor(), slots_->headers.data(), UdpSocket::kBatchSize, 0, nullptr);
  const Time now = Time::clock::now();
  const auto wall_now = std::chrono::system_clock::now();
  for (int at = 0; at < count; ++at) {
    const DatagramSlots::Slot& slot = slots_->slots[at];
    msghdr& header = slots_->headers[at].msg_hdr;
    Datagram& datagram = datagrams_[at] = {
        {netcode::Address::from_sockaddr(reinterpret_cast<const sockaddr&>(slot.peer))},
        {slot.bytes.data(), slots_->headers[at].msg_len},
        now};
    for (cmsghdr* control = CMSG_FIRSTHDR(&header); control != nullptr;
         control = CMSG_NXTHDR(&header, control)) {
      if (control->cmsg_level == SOL_SOCKET) {
        datagram.arrived -= time_waited(control, wall_now);
      } else {
        datagram.path.local = dialled_address(control);
      }
    }
    slots_->clear(at);
  }
  return std::span{datagrams_}.first(std::max(count, 0));
}

SendBatch::SendBatch(const UdpSocket& socket, Metrics& metrics)
    : socket_{&socket}, metrics_{&metrics}, slots_{std::make_unique<DatagramSlots>()} {}

SendBatch::~SendBatch() = default;

void SendBatch::send(const UdpPath& path, netcode::Bytes datagram) {
  DatagramSlots::Slot& slot = slots_->slots[count_];
  msghdr& header = slots_->headers[count_].msg_hdr;
  std::ranges::copy(datagram, slot.bytes.begin());
  slot.part.iov_len = datagram.size();
  header.msg_namelen = path.peer.to_sockaddr(slot.peer, socket_->is_v6());
  set_source(header, path.local);
  if (++count_ == slots_->slots.size()) flush();
}

void SendBatch::flush() {
  for (unsigned at = 0; at < count_;) {
    const int sent = sendmmsg(socket_->descriptor(), &slots_->headers[at], count_ - at, 0);
    // A failure is that of the first datagram. The others may be for addresses that work.
    if (sent <= 0) metrics_->datagrams_unsent.add();
    at += std::max(sent, 1);
  }
  count_ = 0;
}

}  // namespace sidestep::server
