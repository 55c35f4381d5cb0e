#include "config/error.hpp"

namespace sidestep::config {

void SourcePosition::vfail(fmt::string_view problem, fmt::format_args args) const {
  throw Error{*this, fmt::vformat(problem, args)};
}

std::string to_string(const SourcePosition& where) {
  std::string text = where.file;
  if (where.line > 0) text += ':' + std::to_string(where.line);
  if (where.line > 0 && where.column > 0) text += ':' + std::to_string(where.column);
  return text;
}

Error::Error(const SourcePosition& where, const std::string& problem)
    : std::runtime_error{to_string(where) + ": " + problem}, where_{where}, problem_{problem} {}

}  // namespace sidestep::config
