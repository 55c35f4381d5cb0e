#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tests/support/temp_dir.hpp"

namespace sidestep::test {

/// A child process with its output in files. It is killed if it outlives this object.
class Process {
 public:
  /// `command[0]` is looked up on PATH. `environment` holds "NAME=value" entries to add.
  explicit Process(const std::vector<std::string>& command,
                   const std::vector<std::string>& environment = {});
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  [[nodiscard]] pid_t id() const { return id_; }
  [[nodiscard]] std::string out() const;
  [[nodiscard]] std::string err() const;

  void signal(int number) const;
  [[nodiscard]] bool running();

  /// The exit code, or 128 plus the signal that ended it.
  int wait();

 private:
  void reap(int options);

  TempDir output_;
  pid_t id_ = 0;
  std::optional<int> exit_code_;
};

struct Finished {
  int exit_code = 0;
  std::string out;
  std::string err;
};

/// Runs a command to its end.
Finished run(const std::vector<std::string>& command,
             const std::vector<std::string>& environment = {});

/// Runs `sidestep ARGUMENTS` to its end.
Finished run_sidestep(std::vector<std::string> arguments,
                      const std::vector<std::string>& environment = {});

/// Polls until `condition` holds. The minute that it allows only stops a hang; it measures nothing.
[[nodiscard]] bool eventually(const std::function<bool()>& condition);

}  // namespace sidestep::test
