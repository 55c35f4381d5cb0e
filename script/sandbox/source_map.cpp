#include "script/sandbox/source_map.hpp"

#include <algorithm>

#include "script/sandbox/sandbox.hpp"

namespace sidestep::script::lua {
namespace {

constexpr std::size_t kNotWritten = std::string_view::npos;

std::size_t find_definition(std::string_view text, std::string_view name, std::size_t from) {
  for (std::size_t at = from; (at = text.find(name, at)) != kNotWritten; ++at) {
    const std::size_t next = text.find_first_not_of(" \"']", at + name.size());
    const bool starts_word =
        at == 0 || std::string_view{" \t\n{,.\"'"}.find(text[at - 1]) != kNotWritten;
    if (starts_word && next != kNotWritten && (text[next] == '=' || text[next] == '(')) return at;
  }
  return kNotWritten;
}

struct PathMatch {
  std::size_t offset = kNotWritten;  ///< Of the last name that was found.
  bool has_last_name = false;
};

/// Looks for each name of the path after the one before. The last may also stand earlier, in a
/// table that was put in its place afterwards.
PathMatch match_path(std::string_view text, std::string_view path) {
  PathMatch match;
  for (std::size_t start = 0, end = 0; start < path.size(); start = end + 1) {
    end = std::min(path.find('.', start), path.size());
    const std::string_view part = path.substr(start, end - start);
    const std::string_view name = part.substr(0, part.find('['));
    std::size_t found = find_definition(text, name, match.offset == kNotWritten ? 0 : match.offset);
    if (found == kNotWritten && end == path.size()) found = find_definition(text, name, 0);
    match.has_last_name = found != kNotWritten;
    if (match.has_last_name) match.offset = found;
  }
  return match;
}

}  // namespace

void SourceMap::add(std::string_view file, std::string_view text) {
  if (texts_.empty()) script_ = file;
  texts_.emplace(file, text);
}

void SourceMap::enter(lua_State* lua, const std::string& file) {
  makers_[Sandbox::of(lua).next_serial()] = file;
}

Failure SourceMap::locate(std::string_view path, const void* table) const {
  const std::string& maker = maker_of(table);
  const PathMatch in_maker = match_path(texts_.at(maker), path);
  // A data file has no text here, and its keys are its own.
  if (in_maker.has_last_name || texts_.at(maker).empty()) return place_at(maker, in_maker.offset);
  for (const auto& [file, text] : texts_) {
    const PathMatch match = match_path(text, path);
    if (match.has_last_name) return place_at(file, match.offset);
  }
  return place_at(maker, in_maker.offset);
}

bool SourceMap::mentions(std::string_view word) const {
  return std::ranges::any_of(
      texts_, [&](const auto& file) { return file.second.find(word) != kNotWritten; });
}

const std::string& SourceMap::maker_of(const void* table) const {
  if (table == nullptr) return script_;
  const auto later = makers_.upper_bound(Sandbox::serial_of(table));
  return later == makers_.begin() ? script_ : std::prev(later)->second;
}

Failure SourceMap::place_at(const std::string& file, std::size_t offset) const {
  const auto line =
      offset == kNotWritten ? 0 : 1 + std::ranges::count(texts_.at(file).substr(0, offset), '\n');
  return {.line = static_cast<int>(line), .module = file == script_ ? "" : file};
}

}  // namespace sidestep::script::lua
