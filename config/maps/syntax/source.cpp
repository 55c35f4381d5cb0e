#include "config/maps/syntax/source.hpp"

#include <algorithm>

#include "config/files/read_text.hpp"
#include "config/files/unicode.hpp"

namespace sidestep::config {

SourcePosition Place::position() const {
  if (offset == kWholeFile) return {source->path.string()};
  return position_after(std::string_view{source->text}.substr(0, offset), source->path);
}

void Place::vfail(fmt::string_view problem, fmt::format_args args) const {
  position().vfail(problem, args);
}

void Warnings::vadd(const Place& where, fmt::string_view format, fmt::format_args args) {
  constexpr std::size_t kMostListed = 20;
  const std::string problem = fmt::vformat(format, args);
  const auto known = std::ranges::find(listed_, problem, &Warning::problem);
  if (known != listed_.end()) {
    ++known->repeats;
  } else if (listed_.size() < kMostListed || where.offset == Place::kWholeFile) {
    listed_.push_back({where, problem});
  } else {
    ++unlisted_;
  }
}

std::vector<std::string> Warnings::lines() const {
  std::vector<std::string> lines;
  for (const auto& [first, problem, repeats] : listed_) {
    lines.push_back(to_string(first.position()) + ": " + problem);
    if (repeats > 0) lines.back() += fmt::format(" (and {} more like it)", repeats);
  }
  if (unlisted_ > 0) {
    lines.push_back(fmt::format("{}: {} more warnings are not listed",
                                listed_[0].first.source->path.string(), unlisted_));
  }
  return lines;
}

std::size_t skip_blanks_and_comments(std::string_view text, std::size_t at) {
  for (; at < text.size(); ++at) {
    if (is_blank(text[at])) continue;
    if (!text.substr(at).starts_with("//")) return at;
    at = std::min(text.find('\n', at), text.size());
  }
  return text.size();
}

std::string quote(std::string_view text) {
  constexpr std::size_t kLongest = 80;
  std::string shown = "'";
  for (const char c : text) {
    if (shown.size() > kLongest && starts_a_character(c)) return shown + "...'";
    shown += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
  }
  return shown + "'";
}

std::string expected_but(const std::string& expected, std::string_view rest, const char* end) {
  return "expected " + expected + ", but " +
         (rest.empty() ? end : "found " + quote(rest.substr(0, rest.find('\n'))));
}

}  // namespace sidestep::config
