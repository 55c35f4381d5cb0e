#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <memory>
#include <utility>

#include "config/files/unicode.hpp"
#include "config/maps/wad/records.hpp"
#include "config/maps/wad/udmf_scanner.hpp"

namespace sidestep::config {
namespace {

constexpr std::size_t kMostUdmfFields = 256;

/// `sort { fields }`. Fields that we have no use for are ignored, as the format asks.
struct UdmfBlock {
  std::string sort;
  Place where;
  std::vector<UdmfField> fields;

  /// Of several, the last.
  [[nodiscard]] const UdmfField* find(std::string_view key) const {
    const auto found = std::ranges::find(fields.rbegin(), fields.rend(), key, &UdmfField::key);
    return found == fields.rend() ? nullptr : &*found;
  }

  [[nodiscard]] const UdmfField& need(std::string_view key) const {
    const UdmfField* field = find(key);
    if (!field) where.fail(fmt::format("this {} needs {}", sort, quote(key)));
    return *field;
  }

  [[nodiscard]] std::int64_t integer_or(std::string_view key, std::int64_t fallback,
                                        std::int64_t least, std::int64_t most) const {
    const UdmfField* field = find(key);
    return field ? field->integer(least, most) : fallback;
  }

  [[nodiscard]] std::int16_t signed_16(std::string_view key) const {
    return static_cast<std::int16_t>(integer_or(key, 0, INT16_MIN, INT16_MAX));
  }

  /// A special or a tag, for which -1 is none, as 0 is.
  [[nodiscard]] std::uint16_t code(std::string_view key) const {
    return static_cast<std::uint16_t>(
        std::max<std::int64_t>(integer_or(key, 0, -1, UINT16_MAX), 0));
  }

  [[nodiscard]] std::size_t index(std::string_view key) const {
    return need(key).integer(0, INT32_MAX);
  }

  [[nodiscard]] std::uint16_t flags(
      std::initializer_list<std::pair<std::string_view, std::uint16_t>> bits) const {
    std::uint16_t all = 0;
    for (const auto& [key, bit] : bits) {
      if (const UdmfField* field = find(key); field && field->boolean()) all |= bit;
    }
    return all;
  }
};

Linedef linedef_of(const UdmfBlock& block) {
  Linedef line{.from = block.index("v1"),
               .to = block.index("v2"),
               .front = block.index("sidefront"),
               .flags = block.flags({{"blocking", sim::sectors::kStopsAll},
                                     {"blockmonsters", sim::sectors::kStopsNonPlayers},
                                     {"twosided", 4},
                                     {"secret", sim::sectors::kSecretLine}}),
               .special = block.code("special"),
               // Editors write a Doom line's tag as both.
               .tag = block.code("id") != 0 ? block.code("id") : block.code("arg0")};
  if (block.integer_or("sideback", -1, -1, INT32_MAX) >= 0) line.back = block.index("sideback");
  return line;
}

sim::sectors::MapSector sector_of_block(const UdmfBlock& block) {
  constexpr std::size_t kLongestTexture = 32;
  const UdmfField* texture = block.find("texturefloor");
  const std::int64_t light = block.integer_or("lightlevel", 160, INT16_MIN, INT16_MAX);
  return {.floor = block.signed_16("heightfloor"),
          .ceiling = block.signed_16("heightceiling"),
          .light = static_cast<std::uint8_t>(std::clamp<std::int64_t>(light, 0, UINT8_MAX)),
          .special = block.code("special"),
          .tag = block.code("id"),
          .floor_texture = texture ? lump_name(texture->value.substr(0, kLongestTexture)) : ""};
}

class UdmfReader {
 public:
  UdmfReader(const Source& text, const LevelReading& reading) : scanner_{text}, reading_{reading} {}

  SectorLevel read() && {
    while (!scanner_.is_done()) read_statement();
    if (has_rounded_) reading_.warn("coordinates with a fraction were rounded to whole units");
    sim::SectorMap map =
        join_records(records_, reading_,
                     [&](std::string_view lump, std::size_t record, const std::string& problem) {
                       const bool is_line = lump == "LINEDEFS";
                       (is_line ? linedef_places_ : sidedef_places_)[record].fail(fmt::format(
                           "{} {}: {}", is_line ? "linedef" : "sidedef", record, problem));
                     });
    return {reading_.name, std::make_shared<const sim::SectorMap>(std::move(map)),
            records_.vertexes.size(), records_.sidedefs.size()};
  }

 private:
  void read_statement() {
    const Place where = scanner_.here();
    std::string name = scanner_.name("a name such as 'vertex'");
    if (!scanner_.take('{')) {
      const UdmfField field = scanner_.rest_of_field(std::move(name), where);
      if (field.key == "namespace") check_namespace(field);
      return;
    }
    if (!has_namespace_) where.fail(R"(UDMF text must start with: namespace = "Doom";)");
    UdmfBlock block{std::move(name), where};
    while (!scanner_.take('}')) {
      const Place start = scanner_.here();
      if (block.fields.size() == kMostUdmfFields) {
        start.fail(fmt::format("a block may have at most {} fields", kMostUdmfFields));
      }
      block.fields.push_back(scanner_.rest_of_field(scanner_.name("a field or '}'"), start));
    }
    reading_.budget.spend(128 + 32 * block.fields.size(), where);
    keep(block);
  }

  void check_namespace(const UdmfField& field) {
    has_namespace_ = fold(field.value) == "doom";
    if (has_namespace_) return;
    field.where.fail(fmt::format(
        "the UDMF namespace {} is not supported, since it numbers specials in its own way; save "
        "the level in Doom format, or as UDMF in the 'Doom' namespace",
        quote(field.value)));
  }

  void keep(const UdmfBlock& block) {
    if (block.sort == "vertex") {
      records_.vertexes.push_back(vertex_of(block));
    } else if (block.sort == "linedef") {
      records_.linedefs.push_back(linedef_of(block));
      linedef_places_.push_back(block.where);
    } else if (block.sort == "sidedef") {
      records_.sidedefs.push_back(block.index("sector"));
      sidedef_places_.push_back(block.where);
    } else if (block.sort == "sector") {
      records_.sectors.push_back(sector_of_block(block));
    } else if (block.sort == "thing") {
      records_.things.push_back(thing_of(block));
    } else {
      // Records are known by their numbers, so a misspelt one shifts all that follow.
      if (!has_skipped_) reading_.warn("blocks such as " + quote(block.sort) + " are ignored");
      has_skipped_ = true;
    }
  }

  sim::sectors::Vertex vertex_of(const UdmfBlock& block) {
    const auto whole = [&](std::string_view key) {
      const double exact = block.need(key).number(INT16_MIN, INT16_MAX);
      has_rounded_ |= exact != std::round(exact);
      return static_cast<std::int16_t>(std::round(exact));
    };
    return {whole("x"), whole("y")};
  }

  sim::sectors::MapThing thing_of(const UdmfBlock& block) {
    constexpr std::uint16_t kMultiplayerOnly = 16;
    const std::uint16_t flags = block.flags({{"skill1", 1},
                                             {"skill2", 1},
                                             {"skill3", 2},
                                             {"skill4", 4},
                                             {"skill5", 4},
                                             {"ambush", 8},
                                             {"single", kMultiplayerOnly}});
    return {.at = vertex_of(block),
            .angle = block.signed_16("angle"),
            .type = static_cast<std::uint16_t>(block.need("type").integer(0, UINT16_MAX)),
            .flags = static_cast<std::uint16_t>(flags ^ kMultiplayerOnly)};
  }

  UdmfScanner scanner_;
  const LevelReading& reading_;
  LevelRecords records_;
  std::vector<Place> linedef_places_;
  std::vector<Place> sidedef_places_;
  bool has_namespace_ = false;
  bool has_rounded_ = false;
  bool has_skipped_ = false;
};

}  // namespace

SectorLevel read_udmf_level(const Source& text, const LevelReading& reading) {
  return UdmfReader{text, reading}.read();
}

}  // namespace sidestep::config
