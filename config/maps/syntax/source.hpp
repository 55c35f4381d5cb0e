#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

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

  /// Throws Error.
  [[noreturn]] void fail(const std::string& problem) const;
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
