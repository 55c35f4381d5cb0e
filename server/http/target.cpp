#include "server/http/target.hpp"

#include <algorithm>
#include <charconv>

#include "config/settings/words.hpp"

namespace sidestep::server {
namespace {

std::optional<std::string> percent_decoded(std::string_view text, char plus_means) {
  std::string decoded;
  for (std::size_t at = 0; at < text.size(); ++at) {
    unsigned char byte = text[at] == '+' ? plus_means : text[at];
    if (byte == '%') {
      if (text.size() - at < 3) return std::nullopt;
      const char* digits = text.data() + at + 1;
      if (std::from_chars(digits, digits + 2, byte, 16).ptr != digits + 2) return std::nullopt;
      at += 2;
    }
    if (byte == 0) return std::nullopt;
    decoded += static_cast<char>(byte);
  }
  return decoded;
}

/// What stands before and after the first `separator`.
std::pair<std::string_view, std::string_view> cut_at(std::string_view text, char separator) {
  const std::size_t at = text.find(separator);
  if (at == text.npos) return {text, {}};
  return {text.substr(0, at), text.substr(at + 1)};
}

}  // namespace

std::optional<RequestTarget> parse_target(std::string_view target) {
  auto [path, query] = cut_at(target, '?');
  std::optional<config::HostPort> host;
  const std::string start =
      config::ascii_lower(path.substr(0, std::string_view{"https://"}.size()));
  if (start.starts_with("http://") || start.starts_with("https://")) {
    path.remove_prefix(path.find("//") + 2);
    const std::size_t slash = path.find('/');
    host = config::parse_host_port(path.substr(0, slash));
    if (!host) return std::nullopt;
    path = slash == path.npos ? "/" : path.substr(slash);
  }
  std::optional<std::string> decoded_path = percent_decoded(path, '+');
  if (!path.starts_with('/') || !decoded_path) return std::nullopt;

  RequestTarget parsed{.path = std::move(*decoded_path), .host = std::move(host)};
  for (const std::string_view pair : config::split_on(query, '&')) {
    if (pair.empty()) continue;
    const auto [raw_name, raw_value] = cut_at(pair, '=');
    std::optional<std::string> name = percent_decoded(raw_name, ' ');
    std::optional<std::string> value = percent_decoded(raw_value, ' ');
    if (!name || !value) return std::nullopt;
    parsed.query.emplace_back(std::move(*name), std::move(*value));
  }
  return parsed;
}

}  // namespace sidestep::server
