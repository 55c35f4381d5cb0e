#include "protocol/reliable/channel.hpp"

#include <algorithm>

#include "protocol/proto/schema.hpp"
#include "protocol/wire/reader.hpp"
#include "protocol/wire/writer.hpp"

namespace sidestep::protocol::reliable {
namespace {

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

/// Gives the memory back too, which `clear` does not.
template <class Container>
void release(Container& container) {
  Container{}.swap(container);
}

bool read_fragment(std::string_view bytes, Segment::Fragment& out) {
  wire::Reader in{bytes};
  while (in.next()) {
    in.read(schema::Reliable::Fragment::offset, out.offset);
    in.read(schema::Reliable::Fragment::data, out.data);
  }
  return in.ok();
}

}  // namespace

bool read_segment(std::string_view bytes, Segment& out) {
  out.ack = 0;
  out.held.clear();
  out.fragments.clear();
  wire::Reader in{bytes};
  while (in.next()) {
    in.read(schema::Reliable::ack, out.ack);
    in.read(schema::Reliable::held, out.held);
    const auto fragment = in.get(schema::Reliable::fragments);
    if (fragment && !read_fragment(*fragment, out.fragments.emplace_back())) return false;
  }
  return in.ok();
}

Status Channel::send(std::string_view message) {
  if (message.size() > limits_.max_send_bytes) return Status::kTooLarge;
  const std::size_t bytes = wire::varint_bytes(message.size()) + message.size();
  if (queue_.size() + bytes > limits_.max_queued_bytes) return Status::kQueueFull;
  wire::Writer{queue_}.write_varint(message.size());
  queue_.append(message);
  return Status::kOk;
}

bool Channel::has_data_due(Time now) const {
  return sent_ < sendable_end() ||
         std::ranges::any_of(flights_, [&](const Flight& one) { return one.resend_at <= now; });
}

std::uint64_t Channel::sendable_end() const {
  return acked_ + std::min<std::uint64_t>(queue_.size(), kWindowBytes);
}

bool Channel::fill(std::string& out, std::size_t budget_bytes, Time now) {
  if (!has_news(now) || budget_bytes < kFieldBytes + kAckBytes) return false;
  out.clear();
  std::size_t room = std::min(budget_bytes, kMaxBudgetBytes) - kFieldBytes;
  const bool acknowledged = ack_due_;
  if (ack_due_) {
    // Half is kept for our own data, or a peer that never stops sending could starve it.
    write_ack(out, (room - kAckBytes) / 2);
    room -= out.size();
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
  return acknowledged || !out.empty();
}

void Channel::write_ack(std::string& out, std::size_t room) const {
  std::vector<std::uint32_t> runs;
  std::uint64_t from = received_;
  for (std::size_t i = 0; i < std::min({held_.size(), kMaxReportedRuns, room / kReportedRunBytes});
       ++i) {
    runs.push_back(static_cast<std::uint32_t>(held_[i].begin - from));
    runs.push_back(static_cast<std::uint32_t>(held_[i].end - held_[i].begin));
    from = held_[i].end;
  }
  wire::Writer writer{out};
  writer.write(schema::Reliable::ack, received_);
  writer.write(schema::Reliable::held, runs);
}

/// Writes as much of `range` as fits in `room`, and returns where it stopped.
std::uint64_t Channel::write_fragment(std::string& out, Range range, std::size_t& room) const {
  const std::size_t overhead = kFragmentBytes + wire::varint_bytes(range.begin);
  if (range.begin == range.end || room <= overhead) return range.begin;
  const std::size_t size = std::min<std::uint64_t>(range.end - range.begin, room - overhead);
  const std::string_view data{&queue_[range.begin - acked_], size};
  wire::Writer writer{out};
  writer.nest(schema::Reliable::fragments, [&] {
    writer.write(schema::Reliable::Fragment::offset, range.begin);
    writer.write(schema::Reliable::Fragment::data, data);
  });
  room -= overhead + size;
  return range.begin + size;
}

Status Channel::receive(const Segment& in, std::vector<std::string>& delivered) {
  if (!read_ack(in)) return Status::kMalformed;
  if (in.fragments.empty()) return Status::kOk;
  const std::uint64_t window_end = received_ + kWindowBytes;
  for (const auto& [offset, data] : in.fragments) {
    if (data.empty() || offset > window_end || data.size() > window_end - offset) {
      return Status::kMalformed;
    }
    store(offset, data);
  }
  ack_due_ = true;
  return deliver(delivered);
}

bool Channel::read_ack(const Segment& in) {
  if (in.ack > sent_ || in.held.size() % 2 != 0) return false;
  std::uint64_t from = in.ack;
  for (std::size_t i = 0; i < in.held.size(); i += 2) {
    const Range run{from + in.held[i], from + in.held[i] + in.held[i + 1]};
    if (run.begin == from || run.end == run.begin || run.end > sent_) return false;
    if (i / 2 < kMaxReportedRuns) forget(run);
    from = run.end;
  }
  if (in.ack <= acked_) return true;
  queue_.erase(0, in.ack - acked_);
  acked_ = in.ack;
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
    std::string_view rest = stream;
    std::uint64_t message_bytes = 0;
    if (!wire::take_varint(rest, wire::kMaxPrefixBytes, message_bytes)) {
      if (stream.size() >= wire::kMaxPrefixBytes) return Status::kMalformed;
      break;
    }
    if (message_bytes > limits_.max_receive_bytes) return Status::kTooLarge;
    if (rest.size() < message_bytes) break;
    delivered.emplace_back(rest.substr(0, message_bytes));
    stream = rest.substr(message_bytes);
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
