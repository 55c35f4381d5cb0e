#pragma once

#include <cstddef>
#include <filesystem>
#include <string_view>
#include <vector>

#include "config/error.hpp"

namespace sidestep::config {

/// One file of a map.
struct Source {
  std::filesystem::path path;
  std::string text;
};

/// A byte of a source, which must outlive it. Lines are counted only when a fault is reported.
struct Place {
  static constexpr std::size_t kWholeFile = std::string::npos;

  const Source* source = nullptr;
  std::size_t offset = kWholeFile;

  [[nodiscard]] SourcePosition position() const;
  [[nodiscard]] Place after(std::size_t bytes) const { return {source, offset + bytes}; }

  /// As `SourcePosition::fail`.
  template <class... Args>
  [[noreturn]] void fail(fmt::format_string<const Args&...> problem, const Args&... args) const {
    vfail(problem, fmt::make_format_args(args...));
  }
  [[noreturn]] void vfail(fmt::string_view problem, fmt::format_args args) const;
};

/// What a user should know about a map that still loads. Repeats are counted, not listed.
class Warnings {
 public:
  template <class... Args>
  void add(const Place& where, fmt::format_string<const Args&...> problem, const Args&... args) {
    vadd(where, problem, fmt::make_format_args(args...));
  }

  [[nodiscard]] std::vector<std::string> lines() const;

 private:
  struct Warning {
    Place first;
    std::string problem;
    std::size_t repeats = 0;
  };

  void vadd(const Place& where, fmt::string_view format, fmt::format_args args);

  std::vector<Warning> listed_;
  std::size_t unlisted_ = 0;
};

/// A map's own text for a message: in quotes, cut short, and without control characters.
std::string quote(std::string_view text);

/// "expected X, but found 'Y'", where Y is the first line of `rest`; with no rest, "..., but END".
std::string expected_but(const std::string& expected, std::string_view rest,
                         const char* end = "the file ends");

/// The first offset from `at` on that is neither white space nor in a "//" comment.
std::size_t skip_blanks_and_comments(std::string_view text, std::size_t at);

constexpr bool is_blank(char c) { return c == ' ' || c == '\n' || c == '\t' || c == '\r'; }
constexpr bool is_decimal_digit(char c) { return c >= '0' && c <= '9'; }

}  // namespace sidestep::config
