#include "server/core/packet_queue.hpp"

#include <boost/lockfree/spsc_queue.hpp>
#include <string>

namespace sidestep::server {
namespace {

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
  alignas(64) std::string popped;
  std::uint64_t bytes_popped = 0;
};

PacketQueue::PacketQueue(std::size_t capacity_bytes)
    : ring_{std::make_unique<Ring>(capacity_bytes)} {}

PacketQueue::~PacketQueue() = default;

bool PacketQueue::empty() const { return ring_->bytes.write_available() == ring_->capacity; }

bool PacketQueue::half_full() const { return ring_->bytes.write_available() < ring_->capacity / 2; }

bool PacketQueue::has_space(std::size_t packet_bytes) const {
  return ring_->bytes.write_available() >= sizeof(PacketHeader) + packet_bytes;
}

bool PacketQueue::push(const QueuedPacket& packet) {
  if (!has_space(packet.bytes.size())) return false;
  // One push, so that the other thread never sees a header without its bytes.
  const PacketHeader header{packet.connection, packet.time, packet.bytes.size()};
  ring_->pushing.assign(reinterpret_cast<const char*>(&header), sizeof header).append(packet.bytes);
  ring_->bytes.push(ring_->pushing.data(), ring_->pushing.size());
  ring_->bytes_pushed += ring_->pushing.size();
  return true;
}

std::uint64_t PacketQueue::sent_mark() const { return ring_->bytes_pushed; }

bool PacketQueue::has_passed(std::uint64_t mark) const {
  return ring_->capacity - ring_->bytes.write_available() <= ring_->bytes_pushed - mark;
}

std::uint64_t PacketQueue::arrived_mark() const {
  return ring_->bytes_popped + ring_->bytes.read_available();
}

void PacketQueue::drain(std::uint64_t mark, const std::function<void(const QueuedPacket&)>& take) {
  while (ring_->bytes_popped < mark) take_one(take);
}

bool PacketQueue::take_one(const std::function<void(const QueuedPacket&)>& take) {
  PacketHeader header{};
  if (ring_->bytes.pop(reinterpret_cast<char*>(&header), sizeof header) == 0) return false;
  if (ring_->popped.size() < header.size) ring_->popped.resize(header.size);
  ring_->bytes.pop(ring_->popped.data(), header.size);
  ring_->bytes_popped += sizeof header + header.size;
  take({header.connection, header.time, {ring_->popped.data(), header.size}});
  return true;
}

}  // namespace sidestep::server
