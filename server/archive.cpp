#include "server/archive.hpp"

#include <pthread.h>

#include "server/log/log.hpp"

namespace sidestep::server {
namespace {

constexpr std::chrono::milliseconds kScribeInterval{100};
constexpr std::chrono::seconds kLongestLastRun{20};

}  // namespace

Archive::Archive(const config::Settings& settings, const HostedWorlds& worlds)
    : folder_{settings.server.data_dir},
      scribe_{folder_, settings},
      recovered_{recover_rooms(folder_, worlds, scribe_)} {
  log_info("recording rooms in {}", settings.server.data_dir.string());
}

void Archive::open_in(Lobby& lobby, Time now) {
  lobby.record_to(scribe_.queue());
  for (RecoveredRoom& room : std::exchange(recovered_, {})) {
    lobby.reopen(room.facts, std::move(room.saved), now);
  }
  all_saved_ = std::async(std::launch::async, [this] {
    pthread_setname_np(pthread_self(), "journal");
    while (!stopping_) {
      scribe_.run();
      bell_.wait(std::chrono::steady_clock::now() + kScribeInterval);
    }
    return scribe_.finish();
  });
}

Archive::Outcome Archive::close() {
  ask_to_stop();
  if (all_saved_.wait_for(kLongestLastRun) != std::future_status::ready) return Outcome::kStuck;
  return all_saved_.get() ? Outcome::kSaved : Outcome::kNotAllSaved;
}

void Archive::ask_to_stop() {
  stopping_ = true;
  bell_.ring();
}

}  // namespace sidestep::server
