#include "protocol/reliable/channel.hpp"

#include <google/protobuf/io/coded_stream.h>

#include <algorithm>
#include <array>
#include <utility>

#include "protocol/proto/reliable.pb.h"

namespace sidestep::protocol::reliable {
namespace {

using google::protobuf::io::CodedOutputStream;

/// How far a sender may run ahead of the acknowledgement. It bounds what a receiver holds.
constexpr std::uint64_t kWindowBytes = 32768;
/// Further runs are not kept, so tiny scattered fragments cannot make work. They will come again.
constexpr std::size_t kMaxHeldRuns = 64;
constexpr std::size_t kMaxReportedRuns = 8;

// The most that Protobuf spends. Lengths are taken to need two bytes, hence the largest budget.
constexpr std::size_t kMaxBudgetBytes = 16383;
constexpr std::size_t kFieldBytes = 4;     // Our tag and length in the enclosing packet.
constexpr std::size_t kAckBytes = 11 + 2;  // `ack`, and the tag and length of `held`.
constexpr std::size_t kReportedRunBytes = 6;
constexpr std::size_t kFragmentBytes = 7;  // Apart from its offset and its data.
constexpr std::size_t kMaxPrefixBytes = 5;

/// Gives the memory back too, which `clear` does not.
template <class Container>
void release(Container& container) {
  Container{}.swap(container);
}

struct Prefix {
  std::uint64_t message_bytes = 0;
  std::size_t own_bytes = 0;  ///< Zero if `stream` does not hold all of it.
};

Prefix read_prefix(std::string_view stream) {
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < std::min(stream.size(), kMaxPrefixBytes); ++i) {
    const auto byte = static_cast<std::uint8_t>(stream[i]);
    value |= std::uint64_t{byte & 0x7FU} << (7 * i);
    if (byte < 0x80) return {value, i + 1};
  }
  return {};
}

}  // namespace

Status Channel::send(std::string_view message) {
  if (message.size() > limits_.max_send_bytes) return Status::kTooLarge;
  std::array<std::uint8_t, 10> prefix;
  const std::size_t prefix_bytes =
      CodedOutputStream::WriteVarint64ToArray(message.size(), prefix.data()) - prefix.data();
  if (queue_.size() + prefix_bytes + message.size() > limits_.max_queued_bytes) {
    return Status::kQueueFull;
  }
  queue_.append(reinterpret_cast<const char*>(prefix.data()), prefix_bytes).append(message);
  return Status::kOk;
}

bool Channel::has_data_due(Time now) const {
  return sent_ < sendable_end() ||
         std::ranges::any_of(flights_, [&](const Flight& one) { return one.resend_at <= now; });
}

std::uint64_t Channel::sendable_end() const {
  return acked_ + std::min<std::uint64_t>(queue_.size(), kWindowBytes);
}

bool Channel::fill(v1::Reliable& out, std::size_t budget_bytes, Time now) {
  if (!has_news(now) || budget_bytes < kFieldBytes + kAckBytes) return false;
  out.Clear();
  std::size_t room = std::min(budget_bytes, kMaxBudgetBytes) - kFieldBytes;
  const bool acknowledged = ack_due_;
  if (ack_due_) {
    // Half is kept for our own data, or a peer that never stops sending could starve it.
    write_ack(out, (room - kAckBytes) / 2);
    room -= out.ByteSizeLong();
    ack_due_ = false;
  }

  const Time resend_at = now + limits_.resend_after;
  for (auto flight = flights_.begin(); flight != flights_.end(); ++flight) {
    if (flight->resend_at > now) continue;
    const std::uint64_t begin = flight->range.begin;
    const std::uint64_t end = write_fragment(out, flight->range, room);
    if (end == flight->range.end) {
      flight->resend_at = resend_at;
      continue;
    }
    if (end > begin) {
      flight->range.begin = end;
      flights_.insert(flight, {{begin, end}, resend_at});
    }
    break;
  }
  if (const std::uint64_t end = write_fragment(out, {sent_, sendable_end()}, room); end > sent_) {
    flights_.push_back({{sent_, end}, resend_at});
    sent_ = end;
  }
  return acknowledged || !out.fragments().empty();
}

void Channel::write_ack(v1::Reliable& out, std::size_t room) const {
  out.set_ack(received_);
  std::uint64_t from = received_;
  for (std::size_t i = 0; i < std::min({held_.size(), kMaxReportedRuns, room / kReportedRunBytes});
       ++i) {
    out.add_held(static_cast<std::uint32_t>(held_[i].begin - from));
    out.add_held(static_cast<std::uint32_t>(held_[i].end - held_[i].begin));
    from = held_[i].end;
  }
}

/// Writes as much of `range` as fits in `room`, and returns where it stopped.
std::uint64_t Channel::write_fragment(v1::Reliable& out, Range range, std::size_t& room) const {
  const std::size_t overhead = kFragmentBytes + CodedOutputStream::VarintSize64(range.begin);
  if (range.begin == range.end || room <= overhead) return range.begin;
  const std::size_t size = std::min<std::uint64_t>(range.end - range.begin, room - overhead);
  v1::Reliable::Fragment& fragment = *out.add_fragments();
  fragment.set_offset(range.begin);
  fragment.mutable_data()->assign(queue_, range.begin - acked_, size);
  room -= overhead + size;
  return range.begin + size;
}

Status Channel::receive(const v1::Reliable& in, std::vector<std::string>& delivered) {
  if (!read_ack(in)) return Status::kMalformed;
  if (in.fragments().empty()) return Status::kOk;
  const std::uint64_t window_end = received_ + kWindowBytes;
  for (const v1::Reliable::Fragment& fragment : in.fragments()) {
    const std::string& data = fragment.data();
    if (data.empty() || fragment.offset() > window_end ||
        data.size() > window_end - fragment.offset()) {
      return Status::kMalformed;
    }
    store(fragment.offset(), data);
  }
  ack_due_ = true;
  return deliver(delivered);
}

bool Channel::read_ack(const v1::Reliable& in) {
  if (in.ack() > sent_ || in.held_size() % 2 != 0) return false;
  std::uint64_t from = in.ack();
  for (int i = 0; i < in.held_size(); i += 2) {
    const Range run{from + in.held(i), from + in.held(i) + in.held(i + 1)};
    if (run.begin == from || run.end == run.begin || run.end > sent_) return false;
    if (std::cmp_less(i / 2, kMaxReportedRuns)) forget(run);
    from = run.end;
  }
  if (in.ack() <= acked_) return true;
  queue_.erase(0, in.ack() - acked_);
  acked_ = in.ack();
  forget({0, acked_});
  if (!flights_.empty()) flights_[0].range.begin = std::max(flights_[0].range.begin, acked_);
  if (queue_.empty()) {
    release(queue_);
    release(flights_);
  }
  return true;
}

void Channel::forget(Range arrived) {
  std::erase_if(flights_, [&](const Flight& flight) {
    return arrived.begin <= flight.range.begin && flight.range.end <= arrived.end;
  });
}

void Channel::store(std::uint64_t offset, std::string_view data) {
  Range run{std::max(offset, received_), offset + data.size()};
  if (run.end <= received_) return;
  const auto first = std::ranges::lower_bound(held_, run.begin, {}, &Range::end);
  const auto last = std::ranges::upper_bound(held_, run.end, {}, &Range::begin);
  if (first == last && run.begin > received_ && held_.size() >= kMaxHeldRuns) return;

  data.remove_prefix(run.begin - offset);
  inbox_.resize(std::max<std::size_t>(inbox_.size(), run.end - delivered_));
  data.copy(&inbox_[run.begin - delivered_], data.size());

  if (first != last) run = {std::min(run.begin, first->begin), std::max(run.end, (last - 1)->end)};
  const auto place = held_.erase(first, last);
  if (run.begin == received_) {
    received_ = run.end;
  } else {
    held_.insert(place, run);
  }
}

Status Channel::deliver(std::vector<std::string>& delivered) {
  std::string_view stream = std::string_view{inbox_}.substr(0, received_ - delivered_);
  while (!stream.empty()) {
    const auto [message_bytes, prefix_bytes] = read_prefix(stream);
    if (prefix_bytes == 0 && stream.size() >= kMaxPrefixBytes) return Status::kMalformed;
    if (message_bytes > limits_.max_receive_bytes) return Status::kTooLarge;
    if (prefix_bytes == 0 || stream.size() < prefix_bytes + message_bytes) break;
    delivered.emplace_back(stream.substr(prefix_bytes, message_bytes));
    stream.remove_prefix(prefix_bytes + message_bytes);
  }
  inbox_.erase(0, received_ - stream.size() - delivered_);
  delivered_ = received_ - stream.size();
  if (inbox_.empty()) {
    release(inbox_);
    release(held_);
  }
  return Status::kOk;
}

}  // namespace sidestep::protocol::reliable
