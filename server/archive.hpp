#pragma once

#include <atomic>
#include <future>

#include "server/journal/data_folder.hpp"
#include "server/lobby/lobby.hpp"
#include "server/replay/recovery.hpp"
#include "server/system/doorbell.hpp"

namespace sidestep::server {

/// A server's data folder, and the thread that writes to it.
class Archive {
 public:
  /// Takes `server.data_dir` and recovers its rooms. Throws config::Error if it cannot be had. The
  /// settings must outlive it.
  Archive(const config::Settings& settings, const HostedWorlds& worlds);
  ~Archive() { ask_to_stop(); }

  /// Gives the lobby the recovered rooms, and starts to record all of its rooms.
  void open_in(Lobby& lobby, Time now);

  enum class Outcome { kSaved, kNotAllSaved, kStuck };

  /// Waits for all that rooms have handed over to be written, but not for ever. After kStuck, the
  /// destructor would.
  Outcome close();

  [[nodiscard]] const Metrics& metrics() { return scribe_.metrics(); }

 private:
  void ask_to_stop();

  DataFolder folder_;
  Scribe scribe_;
  std::vector<RecoveredRoom> recovered_;
  Doorbell bell_;
  std::atomic<bool> stopping_{false};
  std::future<bool> all_saved_;  ///< Its destructor joins the thread.
};

}  // namespace sidestep::server
