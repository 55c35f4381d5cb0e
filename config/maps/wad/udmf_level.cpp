#include <charconv>
#include <cmath>
#include <initializer_list>
#include <utility>

#include "config/files/words.hpp"
#include "config/maps/loading.hpp"
#include "config/maps/wad/records.hpp"

namespace sidestep::config {
namespace {

constexpr std::size_t kMostUdmfFields = 256;

constexpr bool is_in_udmf_name(char c) {
  return is_decimal_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

std::string_view udmf_name_at(std::string_view text, std::size_t at) {
  const std::string_view rest = text.substr(at);
  return {rest.begin(), std::ranges::find_if_not(rest, is_in_udmf_name)};
}

/// Stops at a block comment that never ends.
std::size_t skip_udmf_blanks(std::string_view text, std::size_t at) {
  while (true) {
    at = skip_blanks_and_comments(text, at);
    if (!text.substr(at).starts_with("/*")) return at;
    const std::size_t end = text.find("*/", at + 2);
    if (end == std::string_view::npos) return at;
    at = end + 2;
  }
}

std::optional<double> parse_udmf_number(std::string_view text) {
  if (!text.starts_with("0x") && !text.starts_with("0X")) return parse_decimal(text);
  std::uint32_t value = 0;
  const auto [end, failure] = std::from_chars(text.begin() + 2, text.end(), value, 16);
  if (failure != std::errc{} || end != text.end()) return std::nullopt;
  return value;
}

/// `key = value;`. Quotes around the value make no difference to its readers, which throw Error.
struct UdmfField {
  std::string key;  ///< In small letters.
  std::string_view value;
  Place where;

  [[nodiscard]] bool boolean() const {
    const std::string word = fold(value);
    if (word != "true" && word != "false") {
      where.fail("{} must be true or false, not {}", quote(key), quote(value));
    }
    return word == "true";
  }

  /// It may have a fraction.
  [[nodiscard]] double number(std::int64_t least, std::int64_t most) const {
    const std::optional<double> read = parse_udmf_number(value);
    if (!read || *read < static_cast<double>(least) || *read > static_cast<double>(most)) {
      where.fail("{} must be a number from {} to {}, not {}", quote(key), least, most,
                 quote(value));
    }
    return *read;
  }

  [[nodiscard]] std::int64_t integer(std::int64_t least, std::int64_t most) const {
    const double read = number(least, most);
    if (read != std::floor(read)) {
      where.fail("{} must be a whole number, not {}", quote(key), quote(value));
    }
    return static_cast<std::int64_t>(read);
  }
};

/// Reads the words of UDMF text, past its blanks and comments. Throws Error.
class UdmfScanner {
 public:
  explicit UdmfScanner(const Source& source) : source_{source}, text_{source.text} {}

  [[nodiscard]] bool is_done() { return skip() == text_.size(); }
  [[nodiscard]] Place here() { return {&source_, skip()}; }

  /// Passes the sign, if it is next.
  bool take(char sign) {
    if (is_done() || text_[at_] != sign) return false;
    ++at_;
    return true;
  }

  /// In small letters.
  std::string name(const char* expected) {
    const std::string_view word = udmf_name_at(text_, skip());
    if (word.empty()) fail(expected);
    at_ += word.size();
    return fold(word);
  }

  /// Reads from the `=` to the `;`.
  UdmfField rest_of_field(std::string key, const Place& where) {
    if (!take('=')) fail("'='");
    const std::string_view written = value();
    if (!take(';')) fail("';'");
    return {std::move(key), written, where};
  }

 private:
  std::size_t skip() { return at_ = skip_udmf_blanks(text_, at_); }

  std::string_view value() {
    if (take('"')) {
      const std::size_t start = at_;
      for (; at_ < text_.size(); at_ += text_[at_] == '\\' ? 2 : 1) {
        if (text_[at_] == '"') return text_.substr(start, at_++ - start);
      }
      Place{&source_, start - 1}.fail("broken UDMF: this '\"' is never closed");
    }
    const std::size_t start = at_;
    at_ = std::min(text_.find_first_of(" \t\r\n;{}\"/", at_), text_.size());
    if (at_ == start) fail("a value");
    return text_.substr(start, at_ - start);
  }

  [[noreturn]] void fail(const char* expected) {
    here().fail("broken UDMF: {}", expected_but(expected, text_.substr(skip()), "the text ends"));
  }

  const Source& source_;
  std::string_view text_;
  std::size_t at_ = 0;
};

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
    if (!field) where.fail("this {} needs {}", sort, quote(key));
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

  LevelRecords read() && {
    while (!scanner_.is_done()) read_statement();
    if (has_rounded_) reading_.warn("coordinates with a fraction were rounded to whole units");
    return std::move(records_);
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
        start.fail("a block may have at most {} fields", kMostUdmfFields);
      }
      block.fields.push_back(scanner_.rest_of_field(scanner_.name("a field or '}'"), start));
    }
    reading_.budget.spend(128 + 32 * block.fields.size(), where);
    keep(block);
  }

  void check_namespace(const UdmfField& field) {
    has_namespace_ = fold(field.value) == "doom";
    if (has_namespace_) return;
    field.where.fail(
        "the UDMF namespace {} is not supported, since it numbers specials in its own way; save "
        "the level in Doom format, or as UDMF in the 'Doom' namespace",
        quote(field.value));
  }

  void keep(const UdmfBlock& block) {
    if (block.sort == "vertex") {
      records_.vertexes.push_back(vertex_of(block));
    } else if (block.sort == "linedef") {
      records_.linedefs.push_back(linedef_of(block));
      records_.linedef_places.push_back(block.where);
    } else if (block.sort == "sidedef") {
      records_.sidedefs.push_back(block.index("sector"));
      records_.sidedef_places.push_back(block.where);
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
  bool has_namespace_ = false;
  bool has_rounded_ = false;
  bool has_skipped_ = false;
};

}  // namespace

bool is_udmf(std::string_view text) {
  const std::size_t start = skip_udmf_blanks(text, 0);
  const std::string_view word = udmf_name_at(text, start);
  const std::string_view rest = text.substr(skip_udmf_blanks(text, start + word.size()));
  return !word.empty() && (rest.starts_with('{') || fold(word) == "namespace");
}

LevelRecords read_udmf_records(const Source& text, const LevelReading& reading) {
  return UdmfReader{text, reading}.read();
}

}  // namespace sidestep::config
