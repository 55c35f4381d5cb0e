#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace sidestep::test {

/// Little-endian 16-bit words.
inline std::string wad_words(std::initializer_list<int> values) {
  std::string bytes;
  for (const int value : values) bytes += {static_cast<char>(value), static_cast<char>(value >> 8)};
  return bytes;
}

inline std::string wad_name(std::string name) {
  name.resize(8);
  return name;
}

struct WadWriter {
  struct Entry {
    std::string name;
    std::string bytes;
  };
  std::vector<Entry> lumps;

  /// Adds two rooms, each 128 square, that meet at x = 0 in line 6. Sector 1 is east, and 32
  /// higher.
  WadWriter& add_level(const std::string& name) {
    const auto side = [](int sector) { return std::string(28, '\0') + wad_words({sector}); };
    const auto sector = [](int floor) {
      return wad_words({floor, 128}) + wad_name("flat") + wad_name("ceiling8") +
             wad_words({999, 7, 3});
    };
    const auto wall = [](int from, int front) {
      return wad_words({from, (from + 1) % 6, 1, 0, 0, front, -1});
    };
    lumps.insert(lumps.end(),
                 {{name, ""},
                  {"THINGS", wad_words({-64, 64, 90, 1, 7})},
                  {"LINEDEFS", wall(0, 0) + wall(1, 0) + wall(2, 1) + wall(3, 1) + wall(4, 1) +
                                   wall(5, 0) + wad_words({2, 5, 2, 88, 3, 0, 1})},
                  {"SIDEDEFS", side(0) + side(1)},
                  {"VERTEXES", wad_words({-128, 0, -128, 128, 0, 128, 128, 128, 128, 0, 0, 0})},
                  {"SEGS", wad_words({2, 5, 0, 6, 0, 0, 5, 2, 0, 6, 1, 0})},
                  {"SSECTORS", wad_words({1, 0, 1, 1})},
                  {"NODES", wad_words({0, 128, 0, -128, 0, 0, 0, 0, 0, 0, 0, 0, 0x8000, 0x8001})},
                  {"SECTORS", sector(0) + sector(32)},
                  {"REJECT", ""},
                  {"BLOCKMAP", ""}});
    return *this;
  }

  /// The first lump of that name, which must be there.
  std::string& operator[](std::string_view name) {
    std::size_t at = 0;
    while (lumps.at(at).name != name) ++at;
    return lumps[at].bytes;
  }

  /// The directory comes last, as usual, unless it is asked for first.
  [[nodiscard]] std::string bytes(bool directory_first = false) const {
    const auto number = [](std::size_t value) {
      return wad_words({static_cast<int>(value), static_cast<int>(value >> 16)});
    };
    std::string data;
    std::string directory;
    const std::size_t start = 12 + (directory_first ? 16 * lumps.size() : 0);
    for (const Entry& lump : lumps) {
      directory += number(start + data.size()) + number(lump.bytes.size()) + wad_name(lump.name);
      data += lump.bytes;
    }
    return "PWAD" + number(lumps.size()) +
           (directory_first ? number(12) + directory + data
                            : number(12 + data.size()) + data + directory);
  }
};

}  // namespace sidestep::test
