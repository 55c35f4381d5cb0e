#include "server/http/target.hpp"

#include <algorithm>

#include "config/files/words.hpp"

namespace sidestep::server {
namespace {

std::optional<std::string> form_decoded(std::string_view text) {
  std::string spaced{text};
  std::ranges::replace(spaced, '+', ' ');
  return protocol::percent_decoded(spaced);
}

/// What stands before and after the first `separator`.
std::pair<std::string_view, std::string_view> cut_at(std::string_view text, char separator) {
  const std::size_t at = text.find(separator);
  if (at == text.npos) return {text, {}};
  return {text.substr(0, at), text.substr(at + 1)};
}

}  // namespace

std::optional<RequestTarget> parse_target(std::string_view target) {
  std::optional<protocol::Url> url;
  if (!target.starts_with('/')) {
    url = protocol::parse_url(target);
    if (!url || !url->is_web()) return std::nullopt;
    target = url->target;
  }
  const auto [raw_path, query] = cut_at(target, '?');
  std::optional<std::string> path = protocol::percent_decoded(raw_path);
  if (!path) return std::nullopt;

  RequestTarget parsed{.path = std::move(*path)};
  if (url) parsed.host = url->place;
  for (const std::string_view pair : config::split_on(query, '&')) {
    if (pair.empty()) continue;
    const auto [raw_name, raw_value] = cut_at(pair, '=');
    std::optional<std::string> name = form_decoded(raw_name);
    std::optional<std::string> value = form_decoded(raw_value);
    if (!name || !value) return std::nullopt;
    parsed.query.emplace_back(std::move(*name), std::move(*value));
  }
  return parsed;
}

}  // namespace sidestep::server
