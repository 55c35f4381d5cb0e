#include "client/native/url.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "client/native/seat.hpp"

namespace sidestep::client {

protocol::Url server_url(std::string_view text, std::string_view scheme) {
  // The query is left out of errors, since a seat's URL holds its secret there.
  const std::string_view shown = text.substr(0, text.find('?'));
  const auto bad = [&](std::string_view problem) {
    return Error{"bad_url", fmt::format("bad URL '{}': {}; it should look like {}://127.0.0.1:7777",
                                        shown, problem, scheme)};
  };
  if (std::ranges::any_of(text, [](unsigned char byte) { return byte <= ' ' || byte >= 0x7F; })) {
    throw bad("it has a space or a character that is not ASCII");
  }
  const bool has_scheme = shown.find("://") != std::string_view::npos;
  std::string problem;
  std::optional<protocol::Url> url = protocol::parse_url(
      has_scheme ? std::string{text} : fmt::format("{}://{}", scheme, text), &problem);
  if (!url) throw bad(problem);
  if (url->scheme == "https" || url->scheme == "wss") {
    throw Error{"no_tls", fmt::format("cannot use '{}': this client has no TLS; give it the "
                                      "server's plain {}:// address",
                                      shown, scheme)};
  }
  if (url->scheme != scheme) throw bad(fmt::format("the scheme is not {}", scheme));
  if (url->place.port == 0) url->place.port = 80;
  while (url->target.ends_with('/')) url->target.pop_back();
  return *url;
}

}  // namespace sidestep::client
