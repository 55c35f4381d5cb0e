#include "server/journal/journal_file.hpp"

#include <algorithm>
#include <array>

namespace sidestep::server {
namespace {

using enum journal::RecordKind;

constexpr std::array kOpening{kHeader, kWorld, kScript, kCheckpoint};

void insist_on_record(const journal::Scan& scan, std::size_t place, journal::RecordKind kind) {
  if (place >= scan.records.size()) {
    throw journal::Unreadable{"it is cut off or corrupt before its first checkpoint"};
  }
  if (scan.records[place].kind != kind) throw journal::Unreadable{"its records are out of order"};
}

}  // namespace

JournalFile::JournalFile(std::string bytes)
    : bytes_{std::move(bytes)}, scan_{journal::scan(bytes_)} {
  insist_on_opening(scan_);
  header_ = journal::parse<stored::Header>(scan_.records.front());
  for (std::size_t place = 0; place < scan_.records.size(); ++place) {
    const journal::RecordKind kind = scan_.records[place].kind;
    if (kind == kCheckpoint) checkpoints_.push_back(place);
    if (place >= kOpening.size() && (kind == kHeader || kind == kWorld))
      insist_on_record(scan_, place, kSteps);
  }
}

std::size_t JournalFile::checkpoint_at(std::uint64_t tick) const {
  const auto later =
      std::ranges::upper_bound(checkpoints_, tick, {}, [this](std::size_t place) -> std::uint64_t {
        return journal::parse<stored::CheckpointSummary>(scan_.records[place]).tick();
      });
  return later == checkpoints_.begin() ? *later : *std::prev(later);
}

void insist_on_opening(const journal::Scan& scan) {
  std::size_t place = 0;
  for (const journal::RecordKind kind : kOpening) insist_on_record(scan, place++, kind);
}

stored::Header read_journal_header(std::string_view start) {
  const journal::Scan scan = journal::scan(start);
  insist_on_record(scan, 0, kHeader);
  return journal::parse<stored::Header>(scan.records.front());
}

}  // namespace sidestep::server
