#include "server/http/websocket_stream.hpp"

#include <array>
#include <cerrno>
#include <mutex>
#include <utility>

namespace sidestep::server {
namespace {

constexpr std::size_t kLongReadBytes = 4096;
/// In one turn, unless one message may be longer. The rest waits in the kernel, and holds the
/// sender back.
constexpr std::size_t kMostReadBytes = 64 * 1024;
/// Likewise. No other limit counts these, and each costs the room as much as a message.
constexpr std::size_t kMostFragments = 128;
constexpr std::size_t kKeptBacklogBytes = 4096;
/// Several times as long as a batch takes.
constexpr std::chrono::milliseconds kPatienceToClose{2};

}  // namespace

WebSocketStream::WebSocketStream(int descriptor, const config::Limits& limits, std::string greeting)
    : descriptor_{descriptor},
      frame_limit_{static_cast<std::size_t>(limits.frame_bytes)},
      queue_limit_{static_cast<std::size_t>(limits.queued_bytes)},
      unsent_{std::move(greeting)},
      reader_{protocol::WebSocketRole::kServer, frame_limit_} {
  write_now();
}

void WebSocketStream::send(std::string_view message, WebSocketBatch* batch) {
  std::unique_lock lock{lock_};
  if (!is_open()) return;
  if (!unsent_.empty() && unsent_.size() + message.size() > queue_limit_) {
    fault_ = {kPolicyViolation, HttpRefusal::kQueuedBytes};
    return;
  }
  append_websocket_frame(protocol::WebSocketRole::kServer, protocol::WebSocketOpcode::kBinary,
                         message, unsent_);
  if (batch == nullptr) return write_now();
  lock.unlock();
  join(batch);
}

void WebSocketStream::fetch(WebSocketBatch* batch) {
  if (batch != nullptr) {
    wants_read_ = true;
    return join(batch);
  }
  const std::lock_guard lock{lock_};
  if (!is_open()) return;
  write_now();
  read_now();
}

void WebSocketStream::join(WebSocketBatch* batch) {
  if (!std::exchange(is_batched_, true)) batch->add(shared_from_this());
}

bool WebSocketStream::read(const Take& take) {
  const std::lock_guard lock{lock_};
  if (!last_words_.empty()) {
    for (const std::string& message : std::exchange(last_words_, {})) take(message);
  }
  read_on(take);
  return is_open();
}

void WebSocketStream::read_on(const Take& take) {
  const std::size_t fragments_before = reader_.fragments();
  for (std::size_t bytes = 0; is_open(); bytes += kLongReadBytes) {
    if (!hear(&take) || !has_more_ || bytes >= std::max(kMostReadBytes, frame_limit_) ||
        reader_.fragments() - fragments_before > kMostFragments) {
      break;
    }
    if (is_open()) read_now();
  }
}

void WebSocketStream::keep_last_words() {
  has_more_ = true;
  read_on([this](std::string_view message) {
    last_words_.emplace_back(message);
    return true;
  });
}

/// With no `take`, it is closing, and looks only for the end.
bool WebSocketStream::hear(const Take* take) {
  if (unread_.empty()) return true;
  const std::span<const protocol::WebSocketEvent> events = reader_.read(unread_);
  unread_.clear();
  bool wants_more = true;
  for (const protocol::WebSocketEvent& event : events) {
    if (take == nullptr || fault_) break;
    if (event.kind == protocol::WebSocketEvent::Kind::kMessage) {
      wants_more = (*take)(event.data) && wants_more;
    } else {
      hear_control(event);
    }
  }
  return wants_more;
}

void WebSocketStream::hear_control(const protocol::WebSocketEvent& event) {
  using enum protocol::WebSocketEvent::Kind;
  if (event.kind == kPing || event.kind == kPong) ++control_frames_;
  if (event.kind == kPing) {
    const std::string pong = frame_of(protocol::WebSocketOpcode::kPong, event.data);
    unsent_ += pong;
    pong_bytes_ += pong.size();
    if (pong_bytes_ > queue_limit_) fault_ = {kPolicyViolation, HttpRefusal::kQueuedBytes};
  } else if (event.kind == kClose) {
    // A browser's plain close() sends no code.
    fault_ = {event.code == 0 ? std::uint16_t{kNormalClose} : event.code};
  } else if (event.kind == kText) {
    fault_ = {kUnsupportedData, HttpRefusal::kMalformedFrame, "frames must be binary"};
  } else if (event.kind == kTooLarge) {
    fault_ = {kTooBig, HttpRefusal::kFrameBytes};
  } else if (event.kind == kMalformed) {
    fault_ = {kProtocolError, HttpRefusal::kMalformedFrame, "a frame broke RFC 6455"};
  }
}

void WebSocketStream::write_now() {
  if (unsent_.empty()) return;
  SocketCall call = write_call();
  call.make();
  finish(call);
}

void WebSocketStream::read_now() {
  std::array<char, kLongReadBytes> buffer;
  SocketCall call = read_call(buffer);
  call.make();
  finish(call);
}

void WebSocketStream::finish(const SocketCall& call) {
  const bool has_failed = call.result < 0 && call.result != -EAGAIN && call.result != -EINTR;
  const auto bytes = static_cast<std::size_t>(std::max<std::ptrdiff_t>(call.result, 0));
  if (!call.writes) {
    unread_.append(call.bytes.data(), bytes);
    has_more_ = bytes == call.bytes.size();
    heard_ = heard_ || bytes > 0;
    broken_ = broken_ || has_failed || call.result == 0;
    return;
  }
  // A failed write is left for a read to report, which may yet find the peer's close frame.
  unsent_.erase(0, has_failed ? unsent_.size() : bytes);
  unsent_bytes_.store(unsent_.size(), std::memory_order_relaxed);
  if (!unsent_.empty()) return;
  pong_bytes_ = 0;
  if (unsent_.capacity() > kKeptBacklogBytes) unsent_.shrink_to_fit();
}

void WebSocketStream::close(std::uint16_t code, std::string_view reason,
                            std::string_view last_message) {
  if (std::exchange(asked_to_close_, true)) return;
  if (!last_message.empty()) urgent_ += frame_of(protocol::WebSocketOpcode::kBinary, last_message);
  urgent_ += frame_of(protocol::WebSocketOpcode::kClose, protocol::close_payload(code, reason));
  (void)tend();
  if (on_attention) on_attention(/*later=*/true);
}

void WebSocketStream::attend() {
  // A copy, since the call may clear it.
  if (const auto call = on_attention) call(/*later=*/false);
}

std::optional<WebSocketStream::Status> WebSocketStream::tend() {
  if (!lock_.try_lock_for(asked_to_close_ ? Duration{kPatienceToClose} : Duration{})) return {};
  const std::lock_guard lock{lock_, std::adopt_lock};
  if (asked_to_close_) keep_last_words();
  if (!urgent_.empty()) unsent_ += std::exchange(urgent_, {});
  closing_ = asked_to_close_;
  write_now();
  for (std::size_t bytes = 0; closing_ && bytes < kMostReadBytes; bytes += kLongReadBytes) {
    if (!broken_ && !reader_.has_ended()) read_now();
    hear(nullptr);
    if (!std::exchange(has_more_, false)) break;
  }
  return Status{.fault = closing_ ? std::nullopt : fault_,
                .heard = std::exchange(heard_, false),
                .control_frames = std::exchange(control_frames_, 0),
                .is_closing = closing_,
                .is_flushed = unsent_.empty() || broken_,
                .peer_has_ended = broken_ || reader_.has_ended()};
}

void WebSocketStream::end() {
  const std::lock_guard lock{lock_};
  closing_ = asked_to_close_ = broken_ = true;
  unsent_ = urgent_ = {};
  unsent_bytes_ = 0;
  on_attention = nullptr;
}

void WebSocketBatch::add(std::shared_ptr<WebSocketStream> stream) {
  streams_.push_back(std::move(stream));
  if (streams_.size() == kMostStreams) flush();
}

void WebSocketBatch::flush() {
  if (streams_.empty()) return;
  buffers_.resize(kMostStreams * kReadBytes);
  calls_.reserve(SocketBatch::kMostCalls);
  calls_.clear();
  std::array<WebSocketStream*, SocketBatch::kMostCalls> owners{};
  const auto add_call = [&](WebSocketStream& stream, const SocketCall& call) {
    owners[calls_.size()] = &stream;
    calls_.push_back(call);
  };
  for (char* buffer = buffers_.data(); const auto& stream : streams_) {
    stream->lock_.lock();
    stream->is_batched_ = false;
    const bool reads = std::exchange(stream->wants_read_, false);
    if (!stream->is_open()) continue;
    if (!stream->unsent_.empty()) add_call(*stream, stream->write_call());
    if (reads)
      add_call(*stream,
               stream->read_call({std::exchange(buffer, buffer + kReadBytes), kReadBytes}));
  }
  sockets_.make(calls_);
  for (std::size_t at = 0; at < calls_.size(); ++at) owners[at]->finish(calls_[at]);
  for (const auto& stream : streams_) stream->lock_.unlock();
  streams_.clear();
}

}  // namespace sidestep::server
