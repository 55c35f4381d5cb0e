#include "config/files/read_text.hpp"

#include <gtest/gtest.h>
#include <sys/stat.h>

#include <functional>

#include "config/error.hpp"
#include "tests/config/maps/map_writer.hpp"
#include "tests/config/maps/small_maps.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/temp_dir.hpp"

namespace sidestep::test {
namespace {

template <class Unit>
std::string wide_bytes(std::basic_string_view<Unit> text, bool big_endian) {
  std::string bytes;
  for (const Unit unit : text) {
    for (std::size_t i = 0; i < sizeof unit; ++i) {
      bytes += static_cast<char>(unit >> 8 * (big_endian ? sizeof unit - 1 - i : i));
    }
  }
  return bytes;
}

std::string file_error(const std::function<void()>& action) {
  try {
    action();
  } catch (const config::Error& error) {
    return error.what();
  }
  return "no error";
}

TEST(ReadText, EveryEncodingReadsTheSame) {
  const TempDir folder;
  for (const std::string& bytes :
       {std::string{"aé€\n😀\n"}, std::string{"\uFEFFaé€\r\n😀\r"}, std::string{"a\xE9\x80\n😀\n"},
        wide_bytes<char16_t>(u"\uFEFFaé€\r\n😀\n", false),
        wide_bytes<char16_t>(u"\uFEFFaé€\n😀\n", true), wide_bytes<char16_t>(u"aé€\n😀\n", false),
        wide_bytes<char16_t>(u"aé€\n😀\n", true),
        wide_bytes<char32_t>(U"\uFEFFaé€\n😀\n", false)}) {
    EXPECT_EQ(config::read_text(folder.write("text", bytes), 100), "aé€\n😀\n");
  }
}

TEST(ReadText, EveryMapFormReadsTheSameAsWindowsSavesIt) {
  for (const std::string_view form : kMapForms) {
    const std::string plain = write_map(form, scatter_walls(16), 16);
    std::u16string windows = u"\uFEFF";
    for (const char c : plain) windows += c == '\n' ? u"\r\n" : std::u16string(1, c);
    EXPECT_TRUE(*load({wide_bytes<char16_t>(windows, false)}).levels[0].map ==
                *load({plain}).levels[0].map)
        << form;
  }
}

TEST(ReadText, RefusesWhatIsNotASmallTextFile) {
  const TempDir folder;
  ASSERT_EQ(mkfifo((folder.path() / "pipe").c_str(), 0600), 0);
  const std::pair<std::filesystem::path, const char*> cases[] = {
      {folder.path() / "gone", "No such file"},
      {folder.path(), "is a folder"},
      {folder.path() / "pipe", "device, pipe or socket"},
      {"/dev/null", "device, pipe or socket"},
      {folder.write("long", "123456789"), "limit of 8 bytes"},
      {folder.write("image", {"\x89PNG\0\0", 6}), "not a text file"},
      {"builtin:gone", "town.tmx"}};
  for (const auto& row : cases) {
    EXPECT_PRED_FORMAT2(testing::IsSubstring, row.second,
                        file_error([&] { config::read_text(row.first, 8); }));
  }
}

TEST(ReadText, BuiltInFilesAreThoseOfTheWorldsFolder) {
  EXPECT_EQ(config::read_text(config::resolve("builtin:sidestep.toml", "Town.tmx"), 1 << 20),
            read_file(source_dir() / "config/worlds/town.tmx"));
  EXPECT_EQ(config::resolve("games/mine.toml", "builtin:town.tmx"), "builtin:town.tmx");
}

TEST(Resolve, FindsAFileAsWindowsAndMacOsWould) {
  const TempDir folder;
  const auto holder = folder.write("maps/town.tmx", "");
  const auto target = folder.write("Tile Sets/Forêt.TSX", "");
  for (const char* reference : {"../Tile Sets/Forêt.TSX", "..\\Tile Sets\\Forêt.TSX",
                                "../tile sets/FORÊT.tsx", ".\\..\\Tile Sets/Fore\u0302t.tsx"}) {
    EXPECT_TRUE(equivalent(config::resolve(holder, reference), target)) << reference;
  }
}

TEST(Resolve, PrefersTheExactNameAndDoesNotGuessBetweenTwo) {
  const TempDir folder;
  const auto holder = folder.write("Walls.tsx", "");
  const auto lower = folder.write("walls.tsx", "");
  EXPECT_EQ(config::resolve(holder, "walls.tsx"), lower);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "could mean 'Walls.tsx' or 'walls.tsx'",
                      file_error([&] { config::resolve(holder, "WALLS.tsx"); }));
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "is a URL", file_error([&] {
                        config::resolve(holder, "http://example.invalid/walls.tsx");
                      }));
}

}  // namespace
}  // namespace sidestep::test
