#pragma once

#include <optional>
#include <string>
#include <vector>

#include "server/journal/verification.hpp"

namespace sidestep::cli {

struct TickChain {
  std::uint64_t tick = 0;
  std::vector<sim::TracedMove> moves;
};

struct ReplayReport {
  const server::JournalFile& file;
  server::Verification found;
  std::optional<std::vector<TickChain>> chains;  ///< If they were asked for.
};

std::string to_text(const ReplayReport& report);
std::string to_json(const ReplayReport& report);

/// Why the hashes of a file that has other rules than ours mean nothing.
std::string other_rules_warning(const server::JournalFile& file);

}  // namespace sidestep::cli
