#include "server/operations/journal_service.hpp"

#include <pthread.h>

#include <algorithm>

#include "server/core/log.hpp"
#include "server/core/this_thread.hpp"

namespace sidestep::server {
namespace {

constexpr std::chrono::milliseconds kWriteInterval{100};
constexpr std::chrono::seconds kLongestLastRun{20};

// A turn cannot end in the middle of a step, so there are more threads than cores.
constexpr std::size_t kMostRecoverers = 16;
constexpr std::chrono::milliseconds kRecoveryTurn{20};
constexpr std::chrono::milliseconds kMomentForRecovery{250};

}  // namespace

JournalService::JournalService(const config::Settings& settings)
    : settings_{&settings},
      folder_{open_data_folder(settings.server.data_dir)},
      writer_{*folder_, settings} {}

void JournalService::open_in(Lobby& lobby) {
  const UnlimitedLogging unlimited;
  log_info("recording rooms in {}", settings_->server.data_dir.string());
  recovery_.emplace(*folder_, lobby.worlds(), settings_->limits, writer_);
  lobby.record_to(writer_.queue());
  for (const AwaitedRoom& room : recovery_->expected()) lobby.await(room);
  writing_ = std::async(std::launch::async, &JournalService::write, this);
  while (recoverers_.size() < std::min(lobby.rooms_awaited(), kMostRecoverers)) {
    recoverers_.push_back(std::async(std::launch::async, &JournalService::recover, this));
  }
  if (still_recovering()) {
    log_info("some rooms are still being recovered, and each will open when it is");
  }
}

void JournalService::write() {
  pthread_setname_np(pthread_self(), "journal");
  while (!stopping_) {
    writer_.run();
    wakeup_.wait(Time::clock::now() + kWriteInterval);
  }
  all_saved_ = writer_.finish();
}

void JournalService::recover() {
  pthread_setname_np(pthread_self(), "recovery");
  lower_thread_priority();
  const UnlimitedLogging unlimited;
  for (bool more = true; more && !stopping_;) {
    const Time turn_ends = Time::clock::now() + kRecoveryTurn;
    more = recovery_->take_turn([&] { return Time::clock::now() < turn_ends; });
  }
}

bool JournalService::still_recovering() const {
  const Time deadline = Time::clock::now() + kMomentForRecovery;
  return std::ranges::any_of(recoverers_, [&](const std::future<void>& thread) {
    return thread.wait_until(deadline) != std::future_status::ready;
  });
}

JournalService::Outcome JournalService::close() {
  ask_to_stop();
  if (writing_.wait_for(kLongestLastRun) != std::future_status::ready) return Outcome::kStuck;
  writing_.get();  // It throws whatever the thread threw.
  return all_saved_ ? Outcome::kSaved : Outcome::kNotAllSaved;
}

void JournalService::ask_to_stop() {
  stopping_ = true;
  wakeup_.signal();
}

}  // namespace sidestep::server
