#include "server/operations/storage.hpp"

#include <pthread.h>

#include <algorithm>

#include "server/core/log.hpp"
#include "server/core/this_thread.hpp"

namespace sidestep::server {
namespace {

// A turn cannot end in the middle of a step, so there are more threads than cores.
constexpr std::size_t kMostRecoverers = 16;
constexpr std::chrono::milliseconds kRecoveryTurn{20};
constexpr std::chrono::milliseconds kMomentForRecovery{250};

}  // namespace

Storage::Storage(const config::Settings& settings)
    : settings_{&settings},
      folder_{settings.server.data_dir.empty() ? nullptr
                                               : open_data_folder(settings.server.data_dir)},
      store_{settings} {
  if (folder_) journals_.emplace(*folder_, settings, store_.store().id());
}

void Storage::open_in(Lobby& lobby) {
  const UnlimitedLogging unlimited;
  JournalWriter* writer = journals_ ? &journals_->writer() : nullptr;
  if (writer != nullptr) log_info("recording rooms in {}", settings_->server.data_dir.string());
  log_info("the store is {}",
           settings_->store.url.empty() ? "SQLite, in that folder" : "PostgreSQL");
  recovery_.emplace(store_.store(), writer, lobby.worlds());
  lobby.keep_rooms_in({&queue(), writer != nullptr ? &writer->queue() : nullptr});
  for (const AwaitedRoom& room : recovery_->expected()) lobby.await(room);
  for (const Arrival& arrival : recovery_->arrivals()) lobby.expect(arrival);
  store_.start();
  if (journals_) journals_->start();
  while (recoverers_.size() < std::min(lobby.rooms_awaited(), kMostRecoverers)) {
    recoverers_.push_back(std::async(std::launch::async, &Storage::recover, this));
  }
  if (still_recovering()) {
    log_info("some rooms are still being recovered, and each will open when it is");
  } else if (!recoverers_.empty()) {
    (void)store_.flush();  // A room from a journal opens only once the store has it.
  }
}

void Storage::recover() {
  pthread_setname_np(pthread_self(), "recovery");
  lower_thread_priority();
  const UnlimitedLogging unlimited;
  for (bool more = true; more && !stopping_;) {
    const Time turn_ends = Time::clock::now() + kRecoveryTurn;
    more = recovery_->take_turn([&] { return Time::clock::now() < turn_ends; });
  }
}

bool Storage::still_recovering() const {
  const Time deadline = Time::clock::now() + kMomentForRecovery;
  return std::ranges::any_of(recoverers_, [&](const std::future<void>& thread) {
    return thread.wait_until(deadline) != std::future_status::ready;
  });
}

bool Storage::close() {
  stopping_ = true;
  const bool committed = store_.close();
  if (!committed) log_error("the store has NOT taken the last of what the rooms did");
  const bool written = !journals_ || journals_->close();
  if (!written) log_error("the disk is stuck, and journals are NOT whole");
  return committed && written;
}

std::vector<const Metrics*> Storage::metrics() {
  std::vector<const Metrics*> all{&queue().metrics};
  if (journals_) all.push_back(&journals_->writer().metrics());
  return all;
}

}  // namespace sidestep::server
