#include <fmt/core.h>
#include <gtest/gtest.h>

#include "tests/config/maps/map_writer.hpp"
#include "tests/config/maps/small_maps.hpp"

namespace sidestep::test {
namespace {

struct Refusal {
  MapCase map;
  const char* message;
};

void expect_refusals(const std::vector<Refusal>& cases) {
  for (const auto& [map, message] : cases)
    EXPECT_PRED_FORMAT2(testing::IsSubstring, message, refusal(map));
}

std::string repeated(const std::string& text, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) all += text;
  return all;
}

std::string packed_layer(const std::string& compression, const std::string& data) {
  return fmt::format("<layer><data encoding='base64' compression='{}'>{}</data></layer>",
                     compression, data);
}

TEST(MapRefusals, NameThePlaceAndTheCause) {
  const std::string keys = "\"aa\" = (/turf)\n";
  expect_refusals({
      {{" \n"}, "map: the file is empty"},
      {{"hello"}, "map:1:1: this is not a Tiled"},
      {{"<svg/>"}, "map:1:1: this is not a Tiled"},
      {{"<tileset/>"}, "a Tiled tileset, not a map"},
      {{R"({"layerInstances": []})"}, "name the project's .ldtk file"},
      {{R"({"levels": []})"}, "has no levels"},
      {{"<map>\n  <layer></map>\n"}, "map:2:12: broken XML"},
      {{"<map>\n<layer"}, "broken XML: the file ends too soon"},
      {{"{\"é\": 1,\n \"é\": nope}"}, "map:2:7: broken JSON: expected a value, but found 'nope}'"},
      {{"{\"data\": [1, 2"}, "map:1:15: broken JSON: expected a value, but the file ends"},
      {{R"({"source": "art\walls.tsx"})"}, "map:1:17: broken JSON: expected an escape"},
      {{tmx("", "orientation='hexagonal'")},
       "map:1:6: the orientation 'hexagonal' is not supported"},
      {{tmx("", "orientation='staggered'")}, "'staggered' is not supported"},
      {{tmx("", "orientation='oblique'")}, "'oblique' is not supported"},
      {{"<map width='1' height='1'/>"}, "map:1:1: 'tilewidth' is missing"},
      {{tmx("", "tilewidth='0'")}, "map:1:6: 'tilewidth' must be a whole number"},
      {{tmx("", "width='-4'")}, "'width' must be a whole number"},
      {{tmx(tile_layer("L", "1,2,3"))}, "holds 3 tiles, but its size calls for 12"},
      {{tmx(tile_layer("L", "1,\n2,x3"))}, "map:3:3: 'x3' is not a tile id"},
      {{tmx(tile_layer("L", "4294967296"))}, "'4294967296' is not a tile id"},
      {{tmx(packed_layer("", "AA*A"))}, "not base64 from '*A'"},
      {{tmx(packed_layer("", repeated("AAAAAAA\n ", 9) + "A"))}, "loaded"},
      {{tmx(packed_layer("", "AAAAA"))}, "not base64: it ends too soon"},
      {{tmx(packed_layer("", repeated("AAAA\n", 99)))}, "more than the 12 tiles"},
      {{tmx(packed_layer("zlib", "AAAA"))}, "not sound zlib or gzip"},
      {{tmx(packed_layer("zstd", "AAAAAAAAAAAA"))}, "not sound zstd"},
      {{tmx(packed_layer("lzma", "AAAA"))}, "'lzma' is not gzip, zlib or zstd"},
      {{tmx(object_layer("L", "\n<object x='1,5'/>"))},
       "map:3:9: 'x' must be a number such as 1.5, not '1,5'"},
      {{tmx(object_layer("L", "<object><polygon points='0,0 1'/></object>"))},
       "points must be pairs"},
      {{tmx("<tileset firstgid='1' source='gone.tsx'/>")},
       "map:2:23: cannot read the tileset 'gone.tsx': No such file"},
      {{tmx("<tileset source='t'/>"), {}, {{"t", "<tileset>\n<tile id='x'/></tileset>"}}},
       "t:2:7: 'id' must be"},
      {{tmx(""), {"walls"}}, "'walls' is not a solid rule; use one of layer:NAME"},
      {{tmx(""), {"layer:"}}, "should have the form layer:NAME"},
      {{keys + "(1,1,1) = {\"\naaab\n\"}"}, "map:3:3: the key 'ab' is not defined"},
      {{keys + "(1,1,1) = {\"\naaaa\naa\n\"}"}, "map:4:1: this row has 2 letters"},
      {{keys + "\"b\" = (/turf)"}, "map:2:1: the key 'b' should have 2 letters"},
      {{keys + keys}, "defined twice"},
      {{keys + "(0,1,1) = {\"aa\"}"}, "map:2:2: broken DMM: expected a coordinate"},
      {{"\"a\" = (/obj{name = \"x})"}, "never closed"},
      {{keys}, "no block of rows"},
  });
}

TEST(MapLimits, SizesPastThemAreRefusedByName) {
  const std::string small = write_map("tmx_zlib", scatter_walls(64), 64);
  const std::string far_chunks =
      "<layer><data encoding='csv'><chunk x='0' y='0' width='1' height='1'>1</chunk>"
      "<chunk x='1000000000' y='-2000000000' width='1' height='1'>1</chunk></data></layer>";
  expect_refusals({
      {{.text = small, .limits = {.file_bytes = 100}}, "limits.map_file_bytes"},
      {{.text = small, .limits = {.unpacked_bytes = 64 * 64 * 2}}, "limits.map_unpacked_bytes"},
      {{.text = "\"a\" = (/turf)//" + repeated("\x80", 600), .limits = {.unpacked_bytes = 999}},
       "limits.map_unpacked_bytes"},
      {{.text = small, .limits = {.cells = 64 * 64 - 1}}, "limits.map_cells"},
      {{.text = small, .limits = {.cells = 64 * 64}}, "loaded"},
      {{.text = small, .limits = {.nesting = 2}}, "limits.map_nesting"},
      {{tmx("", "width='2000000000' height='2000000000'")}, "limits.map_cells"},
      {{tmx(far_chunks, "infinite='1'")}, "limits.map_cells"},
      {{tmx("<layer><data><chunk x='2147483647' width='1' height='1'>1</chunk></data></layer>",
            "infinite='1'")},
       "pixels from its origin"},
      {{tmx(repeated(packed_layer("zlib", "AAAA"), 5), "width='4096' height='4096'")},
       "limits.map_unpacked_bytes"},
      {{"\"a\" = (/turf)\n(500000000,500000000,1) = {\"a\"}"}, "limits.map_cells"},
      {{R"({"levels": [{"pxWid": 500000000, "pxHei": 500000000}]})"}, "limits.map_cells"},
      {{tmx("", "tilewidth='1000000'")}, "limits of 1 and 4096"},
      {{tmx(object_layer("L", "<object x='NaN'/>"))}, "must be a number"},
      {{tmx(object_layer("L", "<object width='1e999'/>"))}, "must be a number"},
      {{tmx(object_layer("L", "<object width='1e30'/>"))}, "past the limit"},
      {{tmx(repeated("<group>", 50000) + repeated("</group>", 50000))}, "limits.map_nesting"},
      {{"{\"a\":" + repeated("[", 50000)}, "limits.map_nesting"},
      {{repeated("{\"a\":", 50000)}, "limits.map_nesting"},
      {{"\"a\" = (/obj{x = " + repeated("list(", 50000)}, "limits.map_nesting"},
  });
}

TEST(MapLimits, UnpackingStopsAtTheLayersSize) {
  const std::vector<std::uint32_t> zeros(1 << 20);
  for (const char* method : {"gzip", "zlib", "zstd"}) {
    expect_refusals(
        {{{tmx(packed_layer(method, encode_tiles(zeros, method)))}, "more than the 12 tiles"}});
  }
}

TEST(MapLimits, ShapesArePaidFor) {
  const std::string large = "width='256' height='256' tilewidth='4096' tileheight='4096'";
  const std::string zigzag =
      "<object><polygon points='" + repeated("0,0 9,1000000 ", 1000) + "'/></object>";
  const config::MapLimits tight{.unpacked_bytes = 1 << 20};
  expect_refusals({
      {{.text = tmx(object_layer("walls", zigzag), large), .limits = tight},
       "limits.map_unpacked_bytes"},
      {{.text =
            tmx(object_layer("walls", repeated("<object width='1e8' height='1e8'/>", 50)), large),
        .limits = tight},
       "limits.map_unpacked_bytes"},
      {{.text = tmx(object_layer(
            "walls", "<object x='-2e8' y='-2e8' width='5e8' height='5e8'><ellipse/></object>")),
        .limits = tight},
       "loaded"},
  });
}

TEST(MapLimits, FilesMayNotReferToThemselves) {
  const std::string uses_a = tmx(object_layer("L", "<object template='a.tx'/>"));
  const auto template_of = [](const std::string& next) {
    return "<template><object template='" + next + "'/></template>";
  };
  expect_refusals({
      {{uses_a, {}, {{"a.tx", template_of("./a.tx")}}},
       "a.tx:1:19: the template './a.tx' refers to itself"},
      {{uses_a, {}, {{"a.tx", template_of("b.tx")}, {"b.tx", template_of("A.TX")}}},
       "refers to itself"},
      {{tmx("<tileset source='t'/>"), {}, {{"t", "<tileset source='t'/>"}}}, "refer to itself"},
      {{tmx("<tileset source='map'/>")}, "'map' is a 'map' file, not a tileset"},
  });
}

TEST(MapLimits, NoUrlIsFetchedAndNoFolderIsRead) {
  expect_refusals({
      {{tmx("<tileset source='https://example.invalid/t.tsx'/>")},
       "map:2:10: the tileset 'https://example.invalid/t.tsx' is a URL"},
      {{tmx("<tileset source='.'/>")}, "not a regular file"},
  });
}

TEST(MapLimits, EntitiesAreNotExpanded) {
  const std::string doctype =
      "<!DOCTYPE map SYSTEM 'http://example.invalid/map.dtd' [<!ENTITY name 'walls'>]>\n";
  const std::string map =
      doctype + tmx(object_layer("&name;&amp;&#233;", "<object width='4' height='4'/>"));
  EXPECT_EQ(load({map, {"object-layer:&name;&é"}}).levels[0].solid_objects, 1);
}

}  // namespace
}  // namespace sidestep::test
