#include "server/journal/file_names.hpp"

#include <fmt/chrono.h>

#include <algorithm>
#include <charconv>

namespace sidestep::server {

std::string file_name_of(const stored::Header& header) {
  constexpr std::size_t kLongestRoomName = 64;
  std::string name = header.room().substr(0, kLongestRoomName);
  std::ranges::replace_if(
      name, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '-'; }, '_');
  return fmt::format("{:%Y%m%dT%H%M%SZ}-{}-{:08x}-{:04}{}",
                     fmt::gmtime(static_cast<std::time_t>(header.opened_ms() / 1000)), name,
                     header.seed() >> 32, header.part(), kJournalSuffix);
}

std::optional<FileNameFacts> read_file_name(const std::string& name) {
  constexpr std::size_t kRoomAt = std::string_view{"20260131T120000Z-"}.size();
  constexpr std::size_t kSeedLength = std::string_view{"-9c41e07a"}.size();
  const std::size_t part_at = name.rfind('-');
  if (part_at == std::string::npos || part_at <= kRoomAt + kSeedLength) return std::nullopt;
  const std::size_t seed_at = part_at - kSeedLength;
  FileNameFacts facts{name.substr(0, part_at), name.substr(kRoomAt, seed_at - kRoomAt)};
  const char* text = name.data();
  const char* seed_end =
      std::from_chars(text + seed_at + 1, text + part_at, facts.top_of_seed, 16).ptr;
  const char* part_end = std::from_chars(text + part_at + 1, text + name.size(), facts.part).ptr;
  if (seed_end != text + part_at || part_end != kJournalSuffix) return std::nullopt;
  return facts;
}

}  // namespace sidestep::server
