#include "config/maps/syntax/source.hpp"

#include <algorithm>

#include "config/files/read_text.hpp"
#include "config/files/unicode.hpp"

namespace sidestep::config {

SourcePosition Place::position() const {
  if (offset == kWholeFile) return {source->path.string()};
  return position_after(std::string_view{source->text}.substr(0, offset), source->path);
}

void Place::fail(const std::string& problem) const { throw Error{position(), problem}; }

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
