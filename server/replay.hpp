#pragma once

#include <optional>
#include <string>

namespace sidestep::server {

/// The flags of `sidestep replay`; docs/journals.md explains each.
struct ReplayOptions {
  std::string file;
  bool json = false;
  std::optional<int> entity;
  std::optional<int> from;
  std::optional<int> to;
  bool serve = false;
  std::optional<std::string> host;
  std::optional<int> port;
};

/// Checks the journal, or with `serve` shows it to spectators until the server has drained. False
/// if either fails. Throws config::Error if the file cannot be read.
[[nodiscard]] bool replay(const ReplayOptions& options);

}  // namespace sidestep::server
