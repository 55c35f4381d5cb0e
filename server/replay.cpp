#include "server/replay.hpp"

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <iostream>
#include <nlohmann/json.hpp>

#include "config/files/read_text.hpp"
#include "config/files/unicode.hpp"
#include "server/core/log.hpp"
#include "server/journal/room_codec.hpp"
#include "server/journal/verification.hpp"
#include "server/rooms/move_chains.hpp"
#include "server/serve.hpp"
#include "server/simulation/frame_builder.hpp"
#include "sim/core/names.hpp"

namespace sidestep::server {
namespace {

struct TickChain {
  std::uint64_t tick = 0;
  std::vector<sim::TracedMove> moves;
};

struct ReplayReport {
  const JournalFile& file;
  Verification found;
  std::optional<std::vector<TickChain>> chains;  ///< If they were asked for.
};

/// Draws on stderr, if that is a terminal, and wipes itself away.
class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() {
    if (percent_ >= 0) std::cerr << fmt::format("\r{:{}}\r", "", kWidth + 7);
  }

  void show(double share) {
    const auto percent = static_cast<int>(share * 100);
    if (!visible_ || std::exchange(percent_, percent) == percent) return;
    std::cerr << fmt::format("\r[{:<{}}] {:3}%", std::string(percent * kWidth / 100, '#'), kWidth,
                             percent);
  }

 private:
  static constexpr int kWidth = 40;
  bool visible_ = isatty(STDERR_FILENO) != 0;
  int percent_ = -1;
};

void keep_chains(const ReplayOptions& options, std::uint64_t tick,
                 std::span<const sim::TracedMove> moves, std::vector<TickChain>& chains) {
  if (std::cmp_less(tick, options.from.value_or(0))) return;
  if (options.to && std::cmp_greater(tick, *options.to)) return;
  while (!moves.empty()) {
    const std::span<const sim::TracedMove> chain = take_chain(moves);
    if (std::ranges::any_of(chain, [&](const sim::TracedMove& move) {
          return std::cmp_equal(wire_id(move.born), *options.entity);
        })) {
      chains.push_back({tick, {chain.begin(), chain.end()}});
    }
  }
}

const char* word_for(sim::MoveKind kind) { return kind == sim::MoveKind::kJump ? "jump" : "slide"; }

const char* word_for(sim::Outcome outcome) {
  return sim::kOutcomeNames[static_cast<std::size_t>(outcome)].data();
}

double in_pixels(sim::Fixed distance) {
  return static_cast<double>(distance.raw) / sim::Fixed::kOne;
}

std::string place_text(const sim::Position& at) {
  std::string text = fmt::format("{:.7g},{:.7g}", in_pixels(at.x), in_pixels(at.y));
  if (at.elevation != sim::Fixed{}) text += fmt::format(",{:.7g}", in_pixels(at.elevation));
  return at.level == 0 ? text : fmt::format("{} on level {}", text, at.level);
}

std::string chains_text(const std::vector<TickChain>& chains) {
  std::string text = chains.empty() ? "that entity made no move in those ticks\n" : "";
  std::optional<std::uint64_t> shown_tick;
  for (const auto& [tick, moves] : chains) {
    if (std::exchange(shown_tick, tick) != tick) text += fmt::format("tick {}\n", tick);
    for (const sim::TracedMove& move : moves) {
      text += fmt::format("{:{}}entity {}: {} from {} to {}: {}, {} px\n", "", 2 * move.depth,
                          wire_id(move.born), word_for(move.kind), place_text(move.from),
                          place_text(move.to), word_for(move.result.outcome), move.result.moved);
    }
  }
  return text;
}

nlohmann::ordered_json chains_json(const std::vector<TickChain>& chains) {
  const auto place = [](const sim::Position& at) -> nlohmann::ordered_json {
    return {{"x", in_pixels(at.x)},
            {"y", in_pixels(at.y)},
            {"elevation", in_pixels(at.elevation)},
            {"level", at.level}};
  };
  auto all = nlohmann::ordered_json::array();
  for (const auto& [tick, moves] : chains) {
    all.push_back({{"tick", tick}});
    for (const sim::TracedMove& move : moves) {
      all.back()["moves"].push_back({{"entity", wire_id(move.born)},
                                     {"depth", move.depth},
                                     {"kind", word_for(move.kind)},
                                     {"from", place(move.from)},
                                     {"to", place(move.to)},
                                     {"outcome", word_for(move.result.outcome)},
                                     {"moved", move.result.moved}});
    }
  }
  return all;
}

/// Why the hashes of a file that has other rules than ours mean nothing.
std::string other_rules_warning(const JournalFile& file) {
  return fmt::format(
      "it was recorded under rules version {}, and this release has version {}, in which the same "
      "inputs may move things differently; so its hashes cannot be verified, though its "
      "checkpoints restore",
      file.header().rules_version(), journal::kRulesVersion);
}

/// Empty if it is verified.
std::string why_unverified(const ReplayReport& report) {
  const Verification& found = report.found;
  if (!found.our_rules) return other_rules_warning(report.file);
  std::string why;
  if (found.wrong_hash_tick)
    why = fmt::format("the hash at tick {} differs", *found.wrong_hash_tick);
  if (!found.divergence) return why.empty() ? why : why + ", though no checkpoint does";
  const auto& [tick, entity, kind, field, recorded, replayed] = *found.divergence;
  return fmt::format("{}the checkpoint at tick {} differs first in {}{}: recorded {}, replayed {}",
                     why.empty() ? "" : why + "; ", tick,
                     entity == 0 ? "" : fmt::format("entity {} ({}), ", entity, kind), field,
                     recorded, replayed);
}

std::string players_text(const std::map<std::uint32_t, std::string>& players) {
  constexpr std::size_t kMostListed = 8;
  std::string text = players.empty() ? "players: none" : "players:";
  std::size_t listed = 0;
  for (const auto& [entity, name] : players) {
    if (listed == kMostListed) return text + fmt::format(" and {} more", players.size() - listed);
    text += fmt::format("{} {} (entity {})", listed++ == 0 ? "" : ",", name, entity);
  }
  return text;
}

std::string report_text(const ReplayReport& report) {
  const Verification& found = report.found;
  std::string text = report.chains ? chains_text(*report.chains) : "";
  const auto add_line = [&](const std::string& line) {
    text += config::escape_for_terminal(line) + '\n';
  };
  add_line(fmt::format("room {} in {}, part {}: ticks {} to {} ({:.1f} s)",
                       report.file.header().room(), found.world, report.file.header().part(),
                       found.first_tick, found.last_tick,
                       static_cast<double>(found.last_tick - found.first_tick) / found.tick_rate));
  add_line(players_text(found.players));
  if (report.file.torn_bytes() > 0) {
    add_line(fmt::format("a torn tail of {} bytes was passed over", report.file.torn_bytes()));
  }
  if (found.unrepeatable_steps > 0) {
    add_line(
        fmt::format("{} steps in which the script ran out of time or memory were taken on trust",
                    found.unrepeatable_steps));
  }
  if (!found.verified()) {
    add_line("NOT verified: " + why_unverified(report));
  } else if (found.hashes + found.checkpoints == 0) {
    add_line("it ends before its first hash, so there was nothing to compare");
  } else {
    add_line(fmt::format("verified: {} hash{} and {} checkpoint{} match", found.hashes,
                         found.hashes == 1 ? "" : "es", found.checkpoints,
                         found.checkpoints == 1 ? "" : "s"));
  }
  text.pop_back();
  return text;
}

std::string report_json(const ReplayReport& report) {
  const Verification& found = report.found;
  const stored::Header& header = report.file.header();
  nlohmann::ordered_json out{{"verified", found.verified()},
                             {"ticks", found.last_tick - found.first_tick},
                             {"first_tick", found.first_tick},
                             {"last_tick", found.last_tick},
                             {"tick_rate", found.tick_rate},
                             {"world", found.world},
                             {"room", header.room()},
                             {"part", header.part()},
                             {"rules_version", header.rules_version()},
                             {"finished", report.file.is_finished()},
                             {"torn_bytes", report.file.torn_bytes()},
                             {"hashes", found.hashes},
                             {"checkpoints", found.checkpoints},
                             {"unrepeatable_steps", found.unrepeatable_steps},
                             {"players", nlohmann::ordered_json::array()}};
  for (const auto& [entity, name] : found.players) {
    out["players"].push_back({{"entity", entity}, {"name", name}});
  }
  if (!found.verified()) out["reason"] = why_unverified(report);
  if (found.wrong_hash_tick) out["wrong_hash_tick"] = *found.wrong_hash_tick;
  if (found.divergence) {
    const auto& [tick, entity, kind, field, recorded, replayed] = *found.divergence;
    out["difference"] = {{"tick", tick},   {"entity", entity},     {"kind", kind},
                         {"field", field}, {"recorded", recorded}, {"replayed", replayed}};
  }
  if (report.chains) out["chains"] = chains_json(*report.chains);
  return out.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace);
}

/// Runs it again, and prints a report. False unless it is verified.
bool check_journal(const JournalFile& file, const ReplayOptions& options) {
  ReplayReport report{.file = file};
  {
    ProgressBar bar;
    VerifyOptions watch{.progress = [&](double share) { bar.show(share); }};
    if (options.entity) {
      report.chains.emplace();
      watch.moves = [&](std::uint64_t tick, std::span<const sim::TracedMove> moves) {
        keep_chains(options, tick, moves, *report.chains);
      };
    }
    report.found = verify_journal(file, watch);
  }
  std::cout << (options.json ? report_json(report) : report_text(report)) << '\n';
  return report.found.verified();
}

bool show_journal(const std::shared_ptr<const JournalFile>& file, const ReplayOptions& options) {
  HostedWorld world = from_stored(journal::parse<stored::World>(file->world()));
  config::Settings settings{.limits = limits_for_playback(file->header().limits())};
  settings.server.host = options.host.value_or(settings.server.host);
  settings.server.port = options.port.value_or(settings.server.port);
  settings.server.admin_port = 0;
  // So that to open the page again is to watch from the start.
  settings.sessions.grace_seconds = settings.sessions.empty_room_seconds = 0;
  world.settings.max_spectators = settings.limits.players;
  world.recording = std::make_shared<const Recording>(
      Recording{file, file->checkpoint_at(options.from.value_or(0))});

  std::signal(SIGPIPE, SIG_IGN);
  const Logging logging{settings.log};
  if (!file->has_our_rules()) log_warning("{}", other_rules_warning(*file));
  const HostedWorlds worlds{std::make_shared<const HostedWorld>(std::move(world))};
  return serve(settings, worlds, [&] { return HostedWorlds{worlds}; });
}

}  // namespace

bool replay(const ReplayOptions& options) {
  if (options.serve) hold_reload_signal();
  const std::filesystem::path path = config::resolve({}, options.file);
  try {
    const auto file =
        std::make_shared<const JournalFile>(config::read_bytes(path, kMostJournalBytes));
    return options.serve ? show_journal(file, options) : check_journal(*file, options);
  } catch (const journal::Unreadable& error) {
    throw config::Error{{path.string()}, config::escape_for_terminal(error.what())};
  }
}

}  // namespace sidestep::server
