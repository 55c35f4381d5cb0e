#include "server/operations/agones/lifecycle.hpp"

#include <utility>

#include "server/core/log.hpp"

namespace sidestep::server {
namespace {

constexpr std::chrono::seconds kHeartbeatPeriod{2};
constexpr std::chrono::seconds kSidecarRetryPause{1};
constexpr std::chrono::seconds kSidecarShutdownTime{10};

}  // namespace

void AgonesLifecycle::step(Time now) {
  now_ = now;
  if (watch_pacer_.start(now, kSidecarRetryPause)) {
    const auto hear = [this](std::string_view line) {
      if (const std::optional<GameServerRecord> record = parse_watch_line(line)) heard(*record);
    };
    sidecar_.call({"GET", "/watch/gameserver", "", hear},
                  [this](const auto&) { watch_pacer_.finish(); });
  }
  if (hooks_.responsive() && health_pacer_.start(now, kHeartbeatPeriod)) {
    sidecar_.call({"POST", "/health", "{}"}, [this](const auto&) { health_pacer_.finish(); });
  }
  if (draining_) rooms_.give_up_capacity();
  if (!record_.state.empty()) rooms_.step(now, hooks_.open_rooms());
  advance();
}

void AgonesLifecycle::drain_finished() {
  draining_ = true;
  if (stage_ < Stage::kShuttingDown) stage_ = Stage::kShuttingDown;
}

void AgonesLifecycle::heard(const GameServerRecord& record) {
  const GameServerRecord before = std::exchange(record_, record);
  if (record.state != before.state) log_info("Agones: this server is {}", record.state);
  if (record.state != "Ready") told_allocated_ = false;
  const bool allocated =
      record.state == "Allocated" &&
      (before.state != record.state || before.last_allocated != record.last_allocated);
  if (allocated) {
    allocated_at_ = now_;
    rooms_.look_soon();
  }
  if (record.address && record.address != before.address) hooks_.advertise(*record.address);
  if (record.unwanted && !std::exchange(draining_, true)) hooks_.drain();
}

void AgonesLifecycle::advance() {
  if (stage_ >= Stage::kShuttingDown) return shut_down();
  if (record_.state.empty()) return;
  if (draining_) return set_pool_label(false);
  switch (stage_) {
    case Stage::kStarting:
      // `/ready` would take an allocated server away from its players.
      if (record_.state == "Allocated") {
        stage_ = Stage::kServing;
      } else if (hooks_.responsive()) {
        command({"POST", "/ready", "{}"}, [this] { stage_ = Stage::kServing; });
      }
      return;
    case Stage::kLeavingPool:
      if (!is_idle()) {
        stage_ = Stage::kServing;
      } else if (told_in_pool_ != false || record_.in_pool) {
        set_pool_label(false);
      } else {
        command({"POST", "/ready", "{}"}, [this] { stage_ = Stage::kReturning; });
      }
      return;
    case Stage::kReturning:
      if (record_.state == "Ready" || !is_idle()) stage_ = Stage::kServing;
      return;
    default:
      return serve();
  }
}

void AgonesLifecycle::serve() {
  if (record_.state == "Allocated" && is_idle()) {
    stage_ = Stage::kLeavingPool;
  } else if (record_.state == "Ready" && hooks_.open_rooms() > 0 && !told_allocated_) {
    // Players came with no allocation, and a scale-down deletes Ready servers.
    command({"POST", "/allocate", "{}"}, [this] { told_allocated_ = record_.state == "Ready"; });
  } else {
    set_pool_label(record_.address.has_value());
  }
}

void AgonesLifecycle::shut_down() {
  if (stage_ == Stage::kExited) return;
  if (!exit_at_) exit_at_ = now_ + kSidecarShutdownTime;
  // Exiting before the Pod is told to can outrun the sidecar's update and leave us Allocated.
  if ((stage_ == Stage::kShutDown && terminating_) || now_ >= *exit_at_) {
    stage_ = Stage::kExited;
    hooks_.exit();
  } else if (stage_ == Stage::kShuttingDown) {
    command({"POST", "/shutdown", "{}"}, [this] { stage_ = Stage::kShutDown; });
  }
}

void AgonesLifecycle::set_pool_label(bool in_pool) {
  if (told_in_pool_ == in_pool) return;
  told_in_pool_.reset();  // A call that fails may still have taken effect.
  command({"PUT", "/metadata/label",
           fmt::format(R"({{"key":"{}","value":"{}"}})", kAgonesPoolLabel, in_pool)},
          [this, in_pool] { told_in_pool_ = in_pool; });
}

void AgonesLifecycle::command(const SidecarRequest& request, std::function<void()> accepted) {
  if (!command_pacer_.start(now_, kSidecarRetryPause)) return;
  sidecar_.call(request, [this, stage = stage_, accepted = std::move(accepted)](const auto& body) {
    command_pacer_.finish();
    if (!body) return;
    command_pacer_.skip_pause();
    if (stage_ == stage) accepted();
  });
}

bool AgonesLifecycle::is_idle() const {
  return hooks_.open_rooms() == 0 && !rooms_.awaits_rooms() &&
         now_ >= allocated_at_ + kAllocationClaimTime;
}

}  // namespace sidestep::server
