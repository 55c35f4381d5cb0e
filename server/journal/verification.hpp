#pragma once

#include <functional>
#include <map>
#include <span>

#include "server/journal/journal_file.hpp"
#include "sim/core/move.hpp"

namespace sidestep::server {

/// Where a checkpoint differs from the world that the steps before it gave.
struct Divergence {
  std::uint64_t tick = 0;
  std::uint32_t entity = 0;  ///< As clients know it. 0 if the field is not an entity's.
  std::string kind;          ///< The entity's.
  std::string field;
  std::string recorded;
  std::string replayed;
};

struct Verification {
  std::string world;
  int tick_rate = 0;
  std::uint64_t first_tick = 0;
  std::uint64_t last_tick = 0;
  std::uint64_t hashes = 0;  ///< How many were compared, as with the next.
  std::uint64_t checkpoints = 0;
  std::uint64_t unrepeatable_steps = 0;
  std::map<std::uint32_t, std::string> players;  ///< Their names, by entity.
  bool our_rules = true;                         ///< If not, nothing was compared.
  std::optional<std::uint64_t> wrong_hash_tick;  ///< The first.
  std::optional<Divergence> divergence;          ///< The first.

  [[nodiscard]] bool verified() const { return our_rules && !wrong_hash_tick && !divergence; }
};

struct VerifyOptions {
  std::function<void(double share)> progress = [](double) {};
  /// If set, it is given the moves of each step, with the tick that the world has then reached.
  std::function<void(std::uint64_t tick, std::span<const sim::TracedMove>)> moves;
};

/// Runs the whole journal again. Throws journal::Unreadable.
Verification verify_journal(const JournalFile& file, const VerifyOptions& options = {});

}  // namespace sidestep::server
