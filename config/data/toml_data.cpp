#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

#include "config/data/data_file.hpp"
#include "config/files/words.hpp"
#include "config/settings/toml_entries.hpp"

namespace sidestep::config {
namespace {

/// A value may go on over many lines, and the depths of their dotted keys add up. The parser's
/// tables are freed by recursion, so this must be known before it makes them.
void check_dotted_keys(std::string_view text, const std::string& file) {
  constexpr std::ptrdiff_t kMostDotsInKeys = 64;
  int number = 0;
  for (const std::string_view line : split_on(text, '\n')) {
    const std::string_view keys = line.substr(0, line.rfind('=') + 1);
    if (++number; std::ranges::count(keys, '.') > kMostDotsInKeys) {
      SourcePosition{file, number}.fail(
          "a line may hold at most {} dots before its last '='; split it", kMostDotsInKeys);
    }
  }
}

struct TomlDataReader {
  /// `depth` counts the tables and lists that it is in.
  sim::Value read(const toml::node& node, int depth) {
    count_data_value(count, file);
    if (node.is_value()) return read_scalar(node);
    if (depth == sim::kMaxValueDepth) {
      place_of(node.source())
          .fail("lists and tables are nested too deeply; the limit is {}", depth);
    }
    sim::Table table;
    if (const toml::array* list = node.as_array()) {
      std::int64_t place = 0;
      for (const toml::node& item : *list) table.set(++place, read(item, depth + 1));
      if (table.empty()) table.mark_as_list();
    } else {
      for (const auto& [key, child] : *node.as_table())
        table.set(key.str(), read(child, depth + 1));
    }
    return table;
  }

  static sim::Value read_scalar(const toml::node& node) {
    if (const auto* text = node.as_string()) return text->get();
    if (const auto* truth = node.as_boolean()) return truth->get();
    if (const auto* whole = node.as_integer()) return whole->get();
    if (const auto* real = node.as_floating_point()) return sim::Real::from(real->get());
    std::ostringstream date;
    date << toml::toml_formatter{node};
    return date.str();
  }

  [[nodiscard]] SourcePosition place_of(const toml::source_region& region) const {
    return {file, static_cast<int>(region.begin.line), static_cast<int>(region.begin.column)};
  }

  std::string file;
  int count = 0;
};

}  // namespace

// Unlike settings, it is not mended first: nothing here says which of a game's strings are paths.
sim::Value parse_toml_data(std::string_view text, const std::string& file) {
  check_toml_dots(text, file);
  check_dotted_keys(text, file);
  TomlDataReader reader{file};
  try {
    return reader.read(toml::parse(text), 0);
  } catch (const toml::parse_error& error) {
    reader.place_of(error.source()).fail("this is not valid TOML: {}", error.description());
  }
}

}  // namespace sidestep::config
