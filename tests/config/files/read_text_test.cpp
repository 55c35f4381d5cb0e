#include "config/files/read_text.hpp"

#include <gtest/gtest.h>
#include <sys/stat.h>

#include <functional>

#include "config/files/unicode.hpp"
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

TEST(ReadText, AMarkAndLineEndsMakeNoDifference) {
  const TempDir folder;
  for (const char* bytes : {"aé€\n😀\n", "\uFEFFaé€\r\n😀\r"}) {
    EXPECT_EQ(config::read_text(folder.write("text", bytes), 100), "aé€\n😀\n");
  }
}

TEST(ReadText, RefusesOtherEncodingsAtTheirFirstByte) {
  const TempDir folder;
  const std::pair<std::string, std::string> cases[] = {
      {"\uFEFFa\r\nb\ré\xE9\x80\n", "3:2"},
      {"a\n\xED\xA0\x80", "2:1"},
      {"a\xE2\x82", "1:2"},
      {wide_bytes<char16_t>(u"\uFEFFaé€\r\n😀\n", false), "1:1"},
      {wide_bytes<char16_t>(u"\uFEFFaé€\n😀\n", true), "1:1"},
      {wide_bytes<char16_t>(u"ab\n", false), "1:2"},
      {wide_bytes<char16_t>(u"ab\n", true), "1:1"},
      {wide_bytes<char32_t>(U"\uFEFFaé€\n😀\n", false), "1:1"}};
  for (const auto& [bytes, place] : cases) {
    const auto file = folder.write("text", bytes);
    EXPECT_EQ(file_error([&] { config::read_text(file, 100); }),
              file.string() + ':' + place + ": it is not a text file in UTF-8; save it as UTF-8");
  }
}

TEST(ReadText, EveryMapFormMayHaveWindowsLineEndsAndOnlyXmlMayBeUtf16) {
  for (const std::string_view form : kMapForms) {
    SCOPED_TRACE(form);
    const std::string plain = write_map(form, scatter_walls(16), 16);
    std::string windows;
    for (const char c : plain) windows += c == '\n' ? "\r\n" : std::string{c};
    const std::string wide =
        wide_bytes<char16_t>(u'\uFEFF' + std::u16string{windows.begin(), windows.end()}, false);
    const auto expected = load({plain}).levels[0].map;
    EXPECT_TRUE(*load({"\uFEFF" + windows}).levels[0].map == *expected);
    if (form.starts_with("tmx")) {
      EXPECT_TRUE(*load({wide}).levels[0].map == *expected);
    } else {
      EXPECT_TRUE(refusal({wide}).ends_with("save it as UTF-8"));
    }
  }
}

TEST(ReadText, XmlIsInTheEncodingThatItDeclaresOrMarks) {
  const auto declaring = [](const std::string& encoding, const std::string& object) {
    return "<?xml version='1.0' encoding='" + encoding + "'?>\r\n" +
           tmx(object_layer("caf\xE9 &amp; \"bar\"", object));
  };
  const auto widened = [](const std::string& latin1) {
    std::u16string text = u"\uFEFF";
    for (const unsigned char c : latin1) text += c;
    return wide_bytes<char16_t>(text, true);
  };
  const std::string box = "<object width='4' height='4'/>";
  for (const auto& text : {declaring("ISO-8859-1", box), widened(declaring("UTF-16", box))}) {
    EXPECT_EQ(load({text, {"object-layer:café & \"bar\""}}).levels[0].solid_objects, 1);
  }
  const std::pair<std::string, const char*> refused[] = {
      {declaring("UTF-8", box), "map:3:23: it is not a text file in UTF-8"},
      {declaring("windows-1251", box), "map:3:23: it is not a text file in UTF-8"},
      {widened(declaring("UTF-16", "\n<object x='a'/>")), "map:4:9: 'x' must be a number"},
      {widened(declaring("UTF-16", "\n</layer>")), "map:4: broken XML"}};
  for (const auto& [text, error] : refused) {
    EXPECT_PRED_FORMAT2(testing::IsSubstring, error, refusal({text}));
  }
}

TEST(Unicode, AnyBytesBecomeValidTextOrJson) {
  EXPECT_EQ(config::to_valid_utf8("é\xE9\xE2\x82!"), "é\uFFFD\uFFFD\uFFFD!");
  EXPECT_EQ(config::json_quoted("é\"\\\b\f\n\r\t\x01\xFF"), R"("é\"\\\b\f\n\r\t\u0001\ufffd")");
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
