#include "tests/server/predict/flat_player.hpp"

#include <fmt/format.h>

#include <cmath>

#include "server/scripts/json.hpp"
#include "tests/sim/predict/course.hpp"

namespace sidestep::server {
namespace {

constexpr int kFramesInATick = 4;
constexpr double kFlatFrameMs = 1000.0 / 30 / kFramesInATick;

const std::uint8_t* flat_bytes(std::string_view bytes) {
  return reinterpret_cast<const std::uint8_t*>(bytes.data());
}

std::string transcribed(std::string_view bytes) {
  return fmt::format("x{:02x}", fmt::join(std::span{flat_bytes(bytes), bytes.size()}, ""));
}

}  // namespace

FlatPlayer::FlatPlayer(Rig& rig, double round_trip_ms, std::ostream* transcript)
    : guest{rig.dial(rig.reserve(), client::Transport::kWebSocket)},
      rig_{&rig},
      one_way_ms_{round_trip_ms / 2},
      transcript_{transcript} {
  guest.reads = guest.writes = false;
  const std::string& world = rig.lobby.worlds().front()->encoded;
  client_.reset(sidestep_client_new(flat_bytes(world), static_cast<std::uint32_t>(world.size()),
                                    SIDESTEP_OPTION_PREDICT));
  if (transcript_) *transcript_ << "new " << transcribed(world) << '\n';
}

void FlatPlayer::play(int ticks, double x, double y, std::uint32_t buttons) {
  sidestep_client_set_input(client(), x, y, buttons, NAN, now_ms_);
  if (transcript_) *transcript_ << fmt::format("set_input {} {} {} {}\n", x, y, buttons, now_ms_);
  for (int tick = 0; tick < ticks; ++tick) {
    for (int frame = 0; frame < kFramesInATick; ++frame) draw_frame();
    for (; !up_.empty() && up_.front().due_ms <= now_ms_; up_.pop_front()) {
      rig_->inject(guest, up_.front().bytes);
    }
    rig_->run(1);
    for (std::string& frame : guest.take_frames()) {
      down_.push_back(
          {now_ms_ + one_way_ms_, std::move(frame), rig_->metrics.inputs_applied.value()});
    }
  }
}

void FlatPlayer::play_at_random(int ticks, std::uint64_t seed) {
  test::RestlessThumb thumb{seed};
  sim::Random random{seed};
  std::uint32_t buttons = 0;
  for (int tick = 0; tick < ticks; ++tick) {
    if (random.below(6) == 0) buttons ^= sim::kJumpButton;
    if (random.below(20) == 0) buttons ^= sim::kDodgeButton;
    if (random.below(20) == 0) buttons ^= sim::kUseButton;
    const sim::Stick stick = thumb.next();
    play(1, stick.x / 127.0, stick.y / 127.0, buttons);
  }
}

void FlatPlayer::draw_frame() {
  now_ms_ += kFlatFrameMs;
  // The two are sums of the same frames, but for their rounding.
  for (; !down_.empty() && down_.front().due_ms <= now_ms_ + 1e-6; down_.pop_front()) {
    receive(down_.front());
  }
  send_packets();
  take_events();
  if (!on_frame) return;
  on_frame(*sidestep_client_frame(client(), now_ms_));
}

void FlatPlayer::receive(const Packet& packet) {
  sidestep_client_receive(client(), flat_bytes(packet.bytes),
                          static_cast<std::uint32_t>(packet.bytes.size()), now_ms_);
  inputs_applied_ = packet.inputs_applied;
  replayed_ += static_cast<double>(inputs_sent_) - static_cast<double>(inputs_applied_);
  ++snapshots_;
  if (!transcript_) return;
  *transcript_ << fmt::format("receive {} {} {}\n", transcribed(packet.bytes), now_ms_,
                              sidestep_client_prediction_hash(client()));
}

void FlatPlayer::send_packets() {
  while (const SidestepPacket* packet = sidestep_client_next_packet(client(), now_ms_)) {
    const std::string bytes{reinterpret_cast<const char*>(packet->data), packet->size};
    up_.push_back({now_ms_ + one_way_ms_ - 1e-6, bytes});
    v1::ClientPacket sent;
    sent.ParseFromString(bytes);
    inputs_sent_ += sent.inputs_size();
    if (!transcript_) continue;
    *transcript_ << fmt::format("next_packet {} {} {}\n", transcribed(bytes), now_ms_,
                                sidestep_client_prediction_hash(client()));
  }
}

void FlatPlayer::take_events() {
  while (const SidestepEvent* event = sidestep_client_next_event(client())) {
    if (event->type == SIDESTEP_EVENT_END) throw std::runtime_error{event->text};
    if (event->type == SIDESTEP_EVENT_CORRECTION && inputs_applied_ > 0) {
      corrections.push_back(fmt::format("{} {}", event->tick, event->text));
    }
    if (event->type == SIDESTEP_EVENT_SCRIPT && *event->text != '\0') {
      script_problems.emplace_back(event->text);
    }
    v1::ServerMessage message;
    if (event->type != SIDESTEP_EVENT_MESSAGE) continue;
    message.ParseFromArray(event->data, static_cast<int>(event->size));
    if (!message.has_custom()) continue;
    messages.push_back(message.custom().name() + ' ' +
                       to_json(protocol::read_value(message.custom().value()).value()));
  }
}

}  // namespace sidestep::server
