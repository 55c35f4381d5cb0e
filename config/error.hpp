#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>

namespace sidestep::config {

/// Lines and columns count from 1; 0 means that the fault has no narrower place.
struct SourcePosition {
  std::string file;
  int line = 0;
  int column = 0;

  /// Throws Error. The problem is formatted out of line, so a check costs little code.
  template <class... Args>
  [[noreturn]] void fail(fmt::format_string<const Args&...> problem, const Args&... args) const {
    vfail(problem, fmt::make_format_args(args...));
  }
  [[noreturn]] void vfail(fmt::string_view problem, fmt::format_args args) const;
};

/// "file:line:column", which editors can jump to.
std::string to_string(const SourcePosition& where);

/// A fault in what the user gave us. `what()` is "file:line:column: problem".
class Error : public std::runtime_error {
 public:
  Error(const SourcePosition& where, const std::string& problem);

  [[nodiscard]] const SourcePosition& where() const { return where_; }
  [[nodiscard]] const std::string& problem() const { return problem_; }

 private:
  SourcePosition where_;
  std::string problem_;
};

}  // namespace sidestep::config
