#pragma once

#include <optional>
#include <string>

namespace sidestep::server {

class JournalFile;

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

/// Runs it again, and prints a report. False unless it is verified.
[[nodiscard]] bool check_journal(const JournalFile& file, const ReplayOptions& options);

/// Why the hashes of a file that has other rules than ours mean nothing.
std::string other_rules_warning(const JournalFile& file);

}  // namespace sidestep::server
