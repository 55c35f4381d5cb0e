#include "server/core/packet_queue.hpp"

#include <array>
#include <boost/lockfree/spsc_queue.hpp>
#include <string>

namespace sidestep::server {
namespace {

constexpr std::size_t kPacketsAtOnce = 16;

struct PacketHeader {
  ConnectionId connection;
  Time time;
  std::size_t size;
};

}  // namespace

struct PacketQueue::Ring {
  explicit Ring(std::size_t capacity_bytes) : bytes{capacity_bytes}, capacity{capacity_bytes} {}

  boost::lockfree::spsc_queue<char> bytes;
  std::size_t capacity;
  alignas(64) std::string pushing;
  std::uint64_t bytes_pushed = 0;
  alignas(64) std::array<std::string, kPacketsAtOnce> popped;
  std::uint64_t bytes_popped = 0;
};

PacketQueue::PacketQueue(std::size_t capacity_bytes)
    : ring_{std::make_unique<Ring>(capacity_bytes)} {}

PacketQueue::~PacketQueue() = default;

bool PacketQueue::half_full() const { return ring_->bytes.write_available() < ring_->capacity / 2; }

bool PacketQueue::push(const QueuedPacket& packet) {
  if (ring_->bytes.write_available() < sizeof(PacketHeader) + packet.bytes.size()) return false;
  // One push, so that the other thread never sees a header without its bytes.
  const PacketHeader header{packet.connection, packet.time, packet.bytes.size()};
  ring_->pushing.assign(reinterpret_cast<const char*>(&header), sizeof header).append(packet.bytes);
  ring_->bytes.push(ring_->pushing.data(), ring_->pushing.size());
  ring_->bytes_pushed += ring_->pushing.size();
  return true;
}

std::uint64_t PacketQueue::sent_mark() const { return ring_->bytes_pushed; }

std::uint64_t PacketQueue::arrived_mark() const {
  return ring_->bytes_popped + ring_->bytes.read_available();
}

void PacketQueue::drain(std::uint64_t mark, const TakePackets& take) {
  while (ring_->bytes_popped < mark) {
    std::array<QueuedPacket, kPacketsAtOnce> packets;
    std::size_t count = 0;
    for (; count < packets.size() && ring_->bytes_popped < mark; ++count) {
      PacketHeader header{};
      ring_->bytes.pop(reinterpret_cast<char*>(&header), sizeof header);
      std::string& bytes = ring_->popped[count];
      if (bytes.size() < header.size) bytes.resize(header.size);
      ring_->bytes.pop(bytes.data(), header.size);
      ring_->bytes_popped += sizeof header + header.size;
      packets[count] = {header.connection, header.time, {bytes.data(), header.size}};
    }
    take(std::span{packets}.first(count));
  }
}

}  // namespace sidestep::server
