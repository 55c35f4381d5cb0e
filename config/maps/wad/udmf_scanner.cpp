#include "config/maps/wad/udmf_scanner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <utility>

#include "config/maps/wad/sector_file.hpp"
#include "config/settings/words.hpp"

namespace sidestep::config {
namespace {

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

}  // namespace

bool is_udmf(std::string_view text) {
  const std::size_t start = skip_udmf_blanks(text, 0);
  const std::string_view word = udmf_name_at(text, start);
  const std::string_view rest = text.substr(skip_udmf_blanks(text, start + word.size()));
  return !word.empty() && (rest.starts_with('{') || fold(word) == "namespace");
}

bool UdmfField::boolean() const {
  const std::string word = fold(value);
  if (word != "true" && word != "false") {
    where.fail(fmt::format("{} must be true or false, not {}", quote(key), quote(value)));
  }
  return word == "true";
}

double UdmfField::number(std::int64_t least, std::int64_t most) const {
  const std::optional<double> read = parse_udmf_number(value);
  if (!read || *read < static_cast<double>(least) || *read > static_cast<double>(most)) {
    where.fail(fmt::format("{} must be a number from {} to {}, not {}", quote(key), least, most,
                           quote(value)));
  }
  return *read;
}

std::int64_t UdmfField::integer(std::int64_t least, std::int64_t most) const {
  const double read = number(least, most);
  if (read != std::floor(read)) {
    where.fail(fmt::format("{} must be a whole number, not {}", quote(key), quote(value)));
  }
  return static_cast<std::int64_t>(read);
}

std::size_t UdmfScanner::skip() { return at_ = skip_udmf_blanks(text_, at_); }

bool UdmfScanner::take(char sign) {
  if (is_done() || text_[at_] != sign) return false;
  ++at_;
  return true;
}

std::string UdmfScanner::name(const char* expected) {
  const std::string_view word = udmf_name_at(text_, skip());
  if (word.empty()) fail(expected);
  at_ += word.size();
  return fold(word);
}

UdmfField UdmfScanner::rest_of_field(std::string key, const Place& where) {
  if (!take('=')) fail("'='");
  const std::string_view written = value();
  if (!take(';')) fail("';'");
  return {std::move(key), written, where};
}

std::string_view UdmfScanner::value() {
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

void UdmfScanner::fail(const char* expected) {
  const std::string_view rest = text_.substr(skip());
  here().fail(fmt::format(
      "broken UDMF: expected {}, but {}", expected,
      rest.empty() ? "the text ends" : "found " + quote(rest.substr(0, rest.find('\n')))));
}

}  // namespace sidestep::config
