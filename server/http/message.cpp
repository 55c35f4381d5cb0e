#include "server/http/message.hpp"

#include <fmt/core.h>
#include <sodium.h>

#include <algorithm>
#include <boost/beast/http/status.hpp>

#include "config/files/words.hpp"
#include "server/core/secret.hpp"
#include "server/core/time.hpp"

namespace sidestep::server {
namespace {

std::optional<std::string_view> first_named(const NamedValues& values, std::string_view wanted) {
  for (const auto& [name, value] : values) {
    if (name == wanted) return value;
  }
  return std::nullopt;
}

std::optional<protocol::HostPort> only_host_header(const NamedValues& headers) {
  const auto is_host = [](const auto& header) { return header.first == "host"; };
  if (std::ranges::count_if(headers, is_host) != 1) return std::nullopt;
  return protocol::parse_host_port(std::ranges::find_if(headers, is_host)->second);
}

bool shows_a_proxy(const NamedValues& headers) {
  return std::ranges::any_of(headers, [](const auto& header) {
    const std::string& name = header.first;
    return name.starts_with("x-forwarded-") || name == "forwarded" || name == "x-real-ip" ||
           name == "via";
  });
}

/// Some proxies add the client's port.
std::optional<protocol::IpAddress> parse_hop(std::string_view text) {
  const std::optional<protocol::HostPort> place = protocol::parse_host_port(text);
  return place ? protocol::parse_ip_address(place->host) : std::nullopt;
}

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

/// Whatever a handler put in a header, it cannot start another.
std::string header_line(std::string_view name, std::string_view value) {
  std::string line = fmt::format("{}: {}", name, value);
  std::erase_if(line, [](unsigned char byte) { return byte < ' ' || byte == 0x7F; });
  return line + "\r\n";
}

}  // namespace

std::vector<std::string_view> header_items(const NamedValues& headers, std::string_view wanted) {
  std::vector<std::string_view> items;
  for (const auto& [name, value] : headers) {
    if (name != wanted) continue;
    for (const std::string_view item : config::split_on(value, ',')) {
      items.push_back(config::trim(item));
    }
  }
  return items;
}

std::optional<std::string_view> HttpRequest::header(std::string_view name) const {
  return first_named(headers, name);
}

std::optional<std::string_view> HttpRequest::parameter(std::string_view name) const {
  return first_named(query, name);
}

void HttpRequest::identify(const protocol::IpAddress& peer,
                           std::span<const protocol::IpRange> trusted_proxies) {
  const auto trusted = [&](const protocol::IpAddress& address) {
    return std::ranges::any_of(
        trusted_proxies, [&](const protocol::IpRange& range) { return range.contains(address); });
  };
  host = only_host_header(headers).value_or(protocol::HostPort{});
  client = peer;
  from_loopback = peer.is_loopback() && !shows_a_proxy(headers);
  if (!trusted(peer)) return;

  const std::vector<std::string_view> schemes = header_items(headers, "x-forwarded-proto");
  const std::string scheme = schemes.empty() ? "" : config::ascii_lower(schemes.front());
  secure = scheme == "https" || scheme == "wss";

  std::vector<std::string_view> hops = header_items(headers, "x-forwarded-for");
  bool all_local = peer.is_loopback();
  for (; !hops.empty() && trusted(client); hops.pop_back()) {
    const std::optional<protocol::IpAddress> hop = parse_hop(hops.back());
    all_local = all_local && hop && hop->is_loopback();
    from_loopback = all_local;
    if (!hop) break;
    client = *hop;
  }
}

bool HttpRequest::set_target(std::string_view target) {
  std::optional<protocol::Url> url;
  if (!target.starts_with('/')) {
    url = protocol::parse_url(target);
    if (!url || !url->is_web()) return false;
    target = url->target;
  }
  const auto [raw_path, raw_query] = cut_at(target, '?');
  std::optional<std::string> decoded = protocol::percent_decoded(raw_path);
  if (!decoded) return false;
  path = std::move(*decoded);

  for (const std::string_view pair : config::split_on(raw_query, '&')) {
    if (pair.empty()) continue;
    const auto [raw_name, raw_value] = cut_at(pair, '=');
    std::optional<std::string> name = form_decoded(raw_name);
    std::optional<std::string> value = form_decoded(raw_value);
    if (!name || !value) return false;
    query.emplace_back(std::move(*name), std::move(*value));
  }
  // A URL's host overrides the Host header, but does not make up for its lack (RFC 9112, 3.2).
  if (url && !host.host.empty()) host = url->place;
  return true;
}

HttpResponse error_response(int status, std::string_view code, std::string_view message) {
  return {status, "{\"code\":" + config::json_quoted(code) +
                      ",\"message\":" + config::json_quoted(message) + "}"};
}

std::string http_date(std::chrono::system_clock::time_point time) {
  return utc_text("%a, %d %b %Y %H:%M:%S GMT", time);
}

std::string response_head(const HttpResponse& response, std::optional<std::size_t> body_bytes,
                          bool keep_alive) {
  namespace http = boost::beast::http;
  const auto reason = http::obsolete_reason(http::int_to_status(response.status));
  std::string head = fmt::format("HTTP/1.1 {} {}\r\n", response.status, std::string{reason});
  head += header_line("Date", http_date(std::chrono::system_clock::now()));
  if (body_bytes) {
    head += header_line("Content-Type", response.content_type);
    head += header_line("Content-Length", std::to_string(*body_bytes));
    head += header_line("X-Content-Type-Options", "nosniff");
  }
  for (const auto& [name, value] : response.headers) head += header_line(name, value);
  head += header_line("Connection", keep_alive ? "keep-alive" : "close");
  return head + "\r\n";
}

std::optional<std::string_view> bearer_of(const HttpRequest& request) {
  const auto [scheme, rest] = cut_at(request.header("authorization").value_or(""), ' ');
  if (config::ascii_lower(scheme) != "bearer") return std::nullopt;
  return config::trim(rest);
}

bool has_bearer(const HttpRequest& request, std::string_view secret) {
  const std::optional<std::string_view> bearer = bearer_of(request);
  if (secret.empty() || !bearer) return false;
  // Digests are all one length, so the comparison gives away neither the secret's bytes nor size.
  const Digest given = digest_of(*bearer);
  const Digest wanted = digest_of(secret);
  return sodium_memcmp(given.data(), wanted.data(), wanted.size()) == 0;
}

}  // namespace sidestep::server
