#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "config/files/unicode.hpp"
#include "config/maps/wad/records.hpp"

namespace sidestep::config {
namespace {

constexpr std::size_t kWadHeaderBytes = 12;
constexpr std::size_t kWadEntryBytes = 16;
constexpr std::size_t kMostWadLevels = 1024;

struct LevelLumpSort {
  std::string_view name;
  std::size_t record_bytes = 1;
  bool starts_a_level = true;
};

constexpr std::array<LevelLumpSort, 13> kLevelLumps{{{"THINGS", 10},
                                                     {"LINEDEFS", 14},
                                                     {"SIDEDEFS", 30},
                                                     {"VERTEXES", 4},
                                                     {"SEGS", 12},
                                                     {"SSECTORS", 4},
                                                     {"NODES", 28},
                                                     {"SECTORS", 26},
                                                     {"TEXTMAP"},
                                                     {"REJECT", 1, false},
                                                     {"BLOCKMAP", 1, false},
                                                     {"BEHAVIOR", 1, false},
                                                     {"LEAFS", 1, false}}};

const LevelLumpSort* sort_of_lump(std::string_view name) {
  const auto* const found = std::ranges::find(kLevelLumps, name, &LevelLumpSort::name);
  return found == kLevelLumps.end() ? nullptr : &*found;
}

Lump read_wad_directory(const Source& wad) {
  const Place file{&wad};
  const std::string_view all = wad.text;
  if (all.size() < kWadHeaderBytes) {
    file.fail("the file is cut off: its header needs {} bytes, and it has {}", kWadHeaderBytes,
              all.size());
  }
  const std::int64_t count = WadRecord{all}.i32(4);
  const std::int64_t start = WadRecord{all}.i32(8);
  if (count < 0 || start < 0) {
    file.fail("the header is broken: it puts a directory of {} lumps at byte {}", count, start);
  }
  const Lump rest{"", all.substr(std::min<std::size_t>(start, all.size())), kWadEntryBytes};
  if (std::cmp_greater(count, rest.size())) {
    file.fail(
        "directory, record {}: the file is cut off; it has {} bytes, but its directory of {} lumps "
        "starts at byte {}",
        rest.size(), all.size(), count, start);
  }
  return {"", rest.bytes.substr(0, count * kWadEntryBytes), kWadEntryBytes};
}

/// `level` is the name of the level that it would belong to.
Lump read_lump(const Source& wad, const Lump& directory, std::size_t index,
               const std::string& level) {
  const WadRecord entry = directory[index];
  Lump lump{entry.name(8)};
  const LevelLumpSort* sort = sort_of_lump(lump.name);
  if (sort) lump.record_bytes = sort->record_bytes;
  const std::int64_t start = entry.i32(0);
  const std::int64_t size = entry.i32(4);
  // Tools leave any offset in a lump that is only a marker.
  if (size == 0) return lump;
  const bool is_sane = start >= 0 && size > 0;
  if (is_sane && start < std::ssize(wad.text)) {
    lump.bytes = std::string_view{wad.text}.substr(start, size);
  }
  if (std::ssize(lump.bytes) == size) return lump;
  Place{&wad}.fail(
      "{}{}{}: {}; it has {} bytes, but record {} of its directory puts {} bytes at byte {}",
      sort && !level.empty() ? "level " + level + ", " : "", lump.name,
      lump.record_bytes > 1 ? fmt::format(" record {}", lump.size()) : "",
      is_sane ? "the file is cut off" : "the file is broken", wad.text.size(), index, size, start);
}

}  // namespace

std::string lump_name(std::string_view written) {
  std::string name = to_valid_utf8(trim(written.substr(0, written.find('\0'))));
  for (char& c : name) {
    if (c >= 'a' && c <= 'z') c = static_cast<char>(c - 'a' + 'A');
    if (static_cast<unsigned char>(c) < ' ') c = '?';
  }
  return name;
}

const Lump* WadLevel::find(std::string_view lump) const {
  const auto found = std::ranges::find(lumps, lump, &Lump::name);
  return found == lumps.end() ? nullptr : &*found;
}

std::vector<WadLevel> find_wad_levels(const Source& wad) {
  const Lump directory = read_wad_directory(wad);
  std::vector<WadLevel> levels;
  std::size_t markers = 0;
  WadLevel open;
  const auto close = [&] {
    if (open.lumps.empty()) return;
    if (++markers > kMostWadLevels) {
      Place{&wad}.fail("it has more than the limit of {} levels", kMostWadLevels);
    }
    const auto same = std::ranges::find(levels, open.name, &WadLevel::name);
    (same == levels.end() ? levels.emplace_back() : *same) = open;
  };
  for (std::size_t index = 0; index < directory.size(); ++index) {
    Lump lump = read_lump(wad, directory, index, open.name);
    const LevelLumpSort* sort = sort_of_lump(lump.name);
    if (!sort) {
      close();
      open = {std::move(lump.name)};
    } else if (!open.name.empty() && !open.find(lump.name) &&
               (sort->starts_a_level || !open.lumps.empty())) {
      open.lumps.push_back(std::move(lump));
    }
  }
  close();
  if (levels.empty()) {
    Place{&wad}.fail(
        "this WAD has no level: no marker such as E1M1 or MAP01 is followed by THINGS or TEXTMAP");
  }
  return levels;
}

}  // namespace sidestep::config
