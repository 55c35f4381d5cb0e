#include "config/settings/toml_entries.hpp"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

#include "config/files/read_text.hpp"
#include "config/files/words.hpp"

namespace sidestep::config {
namespace {

constexpr std::size_t kSettingsFileBytes = 1 << 20;
constexpr std::ptrdiff_t kDotsOnALine = 1000;

bool names_a_path(std::string_view key) {
  return key.ends_with("map") || key.ends_with("_dir") || key.ends_with("_file");
}

bool is_unicode_escape(std::string_view text) {
  return text.size() >= 6 && text[1] == 'u' &&
         text.substr(2, 4).find_first_not_of("0123456789abcdefABCDEF") == std::string_view::npos;
}

/// In "maps\town.tmx" nobody means a tab. `at` is just inside the opening quote.
void mend_backslashes(std::string& line, std::size_t at) {
  for (; at < line.size() && line[at] != '"'; ++at) {
    if (line[at] != '\\') continue;
    const std::string_view rest = std::string_view{line}.substr(at);
    if (rest.starts_with("\\\\") || is_unicode_escape(rest)) {
      ++at;
    } else {
      line[at] = '/';
    }
  }
}

/// Makes TOML of what people write in its place: Windows paths, and True. No column moves.
std::string mend_line(std::string line) {
  for (std::size_t at = line.find('='); at != std::string::npos; at = line.find('=', at + 1)) {
    const std::string_view before = std::string_view{line}.substr(0, at);
    const std::size_t value = line.find_first_not_of(" \t", at + 1);
    const bool in_string =
        std::ranges::count(before, '"') % 2 != 0 || std::ranges::count(before, '\'') % 2 != 0;
    if (value == std::string::npos || in_string) break;
    if (line[value] == '"' && names_a_path(usual_spelling(before))) {
      mend_backslashes(line, value + 1);
    }
    for (const std::string_view word : {"true", "false"}) {
      if (ascii_lower(line.substr(value, word.size())) == word)
        line.replace(value, word.size(), word);
    }
  }
  return line;
}

SourcePosition toml_position(const std::filesystem::path& file, const toml::source_region& region) {
  return {file.string(), static_cast<int>(region.begin.line),
          static_cast<int>(region.begin.column)};
}

/// The parser quotes what it choked on, so its words are withheld for a line with a secret.
Error toml_fault(const std::filesystem::path& file, const toml::parse_error& error,
                 const std::vector<std::string_view>& lines) {
  const SourcePosition where = toml_position(file, error.source());
  const std::string line =
      usual_spelling(lines[std::clamp<std::size_t>(where.line, 1, lines.size()) - 1]);
  if (line.find("join_key") != line.npos || line.find("admin_token") != line.npos) {
    return {where, "this is not valid TOML; give the secret once, in 'single quotes'"};
  }
  return {where, "this is not valid TOML: " + std::string{error.description()}};
}

toml::table parse_toml(const std::filesystem::path& file) {
  constexpr std::size_t kLongestMendedLine = 4096;
  const std::string text = read_text(file, kSettingsFileBytes);
  check_toml_dots(text, file.string());
  const std::vector<std::string_view> lines = split_on(text, '\n');
  std::string mended;
  for (const std::string_view line : lines) {
    mended += line.size() > kLongestMendedLine ? std::string{line} : mend_line(std::string{line});
    mended += '\n';
  }
  try {
    return toml::parse(mended);
  } catch (const toml::parse_error& error) {
    throw toml_fault(file, error, lines);
  }
}

std::string scalar_text(const toml::node& node) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* whole = node.as_integer()) return std::to_string(whole->get());
  if (const auto* real = node.as_floating_point()) return fmt::format("{}", real->get());
  std::ostringstream text;
  text << toml::toml_formatter{node};
  return text.str();
}

sim::Value plain_value(const toml::node& node) {
  if (const auto* truth = node.as_boolean()) return truth->get();
  if (const auto* whole = node.as_integer()) return whole->get();
  if (const auto* real = node.as_floating_point()) return sim::Real::from(real->get());
  sim::Table members;
  if (const toml::table* table = node.as_table()) {
    for (const auto& [key, child] : *table) members.set(key.str(), plain_value(child));
  } else if (const toml::array* list = node.as_array()) {
    for (const toml::node& item : *list) members.set(members.length() + 1, plain_value(item));
  } else {
    return scalar_text(node);
  }
  return members;
}

void collect_entries(const toml::node& node, TomlEntry entry, std::vector<TomlEntry>& entries) {
  constexpr std::size_t kDeeperThanAnySetting = 8;
  const std::filesystem::path& file = entry.value.holder;
  entry.value.where = toml_position(file, node.source());
  if (const toml::table* table = node.as_table()) {
    if (!table->empty() && entry.keys.size() < kDeeperThanAnySetting) {
      for (const auto& [key, child] : *table) {
        TomlEntry inner = entry;
        inner.keys.emplace_back(key.str());
        inner.where = toml_position(file, key.source());
        collect_entries(child, std::move(inner), entries);
      }
      return;
    }
    entry.kind = TomlEntry::Kind::kEmptyTable;
  } else if (const toml::array* list = node.as_array()) {
    entry.value.is_list = true;
    for (const toml::node& item : *list) {
      if (!item.is_value()) entry.kind = TomlEntry::Kind::kNestedList;
      entry.value.items.push_back(scalar_text(item));
    }
  } else {
    entry.kind = node.is_string() ? TomlEntry::Kind::kText : TomlEntry::Kind::kOtherValue;
    entry.value.items = {scalar_text(node)};
  }
  entry.plain = plain_value(node);
  if (!entry.keys.empty()) entries.push_back(std::move(entry));
}

}  // namespace

void check_toml_dots(std::string_view text, const std::string& file) {
  int number = 0;
  for (const std::string_view line : split_on(text, '\n')) {
    if (++number; std::ranges::count(line, '.') > kDotsOnALine) {
      SourcePosition{file, number}.fail("a line may hold at most {} dots; split it", kDotsOnALine);
    }
  }
}

std::vector<TomlEntry> read_toml_entries(const std::filesystem::path& file) {
  std::vector<TomlEntry> entries;
  collect_entries(parse_toml(file), {.value = {.holder = file}}, entries);
  std::ranges::sort(entries, {}, [](const TomlEntry& entry) {
    return std::pair{entry.where.line, entry.where.column};
  });
  return entries;
}

}  // namespace sidestep::config
