#include "client/native/url.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>

#include "client/native/error.hpp"

namespace sidestep::client {

std::string Url::authority() const {
  const bool ipv6 = host.find(':') != std::string::npos;
  return (ipv6 ? '[' + host + ']' : host) + ':' + std::to_string(port);
}

Url parse_url(std::string_view text, std::string_view scheme) {
  // The query is left out of errors, since a seat's URL holds its secret there.
  const std::string_view shown = text.substr(0, text.find('?'));
  const auto bad = [&](std::string_view problem) {
    return Error{"bad_url", fmt::format("bad URL '{}': {}; it should look like {}://127.0.0.1:7777",
                                        shown, problem, scheme)};
  };
  if (std::ranges::any_of(text, [](unsigned char byte) { return byte <= ' ' || byte >= 0x7F; })) {
    throw bad("it has a space or a character that is not ASCII");
  }

  std::string_view rest = text.substr(0, text.find('#'));
  if (const std::size_t end = rest.find("://"); end != std::string_view::npos) {
    std::string given{rest.substr(0, end)};
    for (char& letter : given) letter = static_cast<char>(std::tolower(letter));
    if (given == "https" || given == "wss") {
      throw Error{"no_tls", fmt::format("cannot use '{}': this client has no TLS; give it the "
                                        "server's plain {}:// address",
                                        shown, scheme)};
    }
    if (given != scheme) throw bad(fmt::format("the scheme is not {}", scheme));
    rest.remove_prefix(end + 3);
  }

  Url url;
  std::string_view authority = rest.substr(0, rest.find_first_of("/?"));
  url.target = rest.substr(authority.size());
  if (url.target.starts_with('?')) url.target.insert(url.target.begin(), '/');
  while (url.target.ends_with('/')) url.target.pop_back();

  if (authority.starts_with('[')) {
    const std::size_t end = authority.find(']');
    if (end == std::string_view::npos) throw bad("its [ is never closed");
    url.host = authority.substr(1, end - 1);
    authority.remove_prefix(end + 1);
  } else {
    if (authority.find('@') != std::string_view::npos) throw bad("it has a user name");
    if (std::ranges::count(authority, ':') > 1) throw bad("an IPv6 address needs [brackets]");
    url.host = authority.substr(0, authority.find(':'));
    authority.remove_prefix(url.host.size());
  }
  if (url.host.empty()) throw bad("it has no host");
  if (authority.empty()) return url;

  const char* const last = authority.data() + authority.size();
  const auto [stop, error] = std::from_chars(authority.data() + 1, last, url.port);
  if (authority[0] != ':' || error != std::errc{} || stop != last || url.port == 0) {
    throw bad("the port is not a number from 1 to 65535");
  }
  return url;
}

}  // namespace sidestep::client
