#include "protocol/url.hpp"

#include <curl/curl.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "protocol/ip_address.hpp"

namespace sidestep::protocol {
namespace {

using CurlText = std::unique_ptr<char, void (*)(void*)>;

constexpr const char* kBadPort =
    "the port is not a number from 1 to 65535, or an IPv6 address lacks its [brackets]";

/// Empty if the URL has no such part.
std::string url_part(CURLU* url, CURLUPart part) {
  char* text = nullptr;
  curl_url_get(url, part, &text, 0);
  return text == nullptr ? "" : CurlText{text, curl_free}.get();
}

/// Empty unless it is an address, or a name that needs no escaping anywhere.
std::string usual_host(std::string host) {
  if (const std::optional<IpAddress> address = parse_ip_address(host)) return to_string(*address);
  constexpr std::size_t kLongestName = 253;
  for (char& letter : host) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  const bool is_plain =
      host.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-._") == std::string::npos;
  return is_plain && host.size() <= kLongestName ? host : "";
}

/// Returns what is wrong with `text`, or null.
[[gnu::cold]] const char* read_url(const std::string& text, int least_port, Url& url) {
  // libcurl would mend each of these, as a browser does.
  const std::size_t colon = text.find(':');
  if (colon == std::string::npos || text.compare(colon, 3, "://") != 0) return "it has no scheme";
  const std::string authority =
      text.substr(0, text.find_first_of("/?#", colon + 3)).substr(colon + 3);
  if (authority.empty()) return "it has no host";
  if (authority.ends_with(':')) return kBadPort;
  if (authority.find('@') != std::string::npos) return "it has a user name";
  if (text.find('\0') != std::string::npos) return "it has a control character";

  const std::unique_ptr<CURLU, void (*)(CURLU*)> parsed{curl_url(), curl_url_cleanup};
  const CURLUcode code = curl_url_set(parsed.get(), CURLUPART_URL, text.c_str(),
                                      CURLU_NON_SUPPORT_SCHEME | CURLU_PATH_AS_IS);
  if (code == CURLUE_NO_HOST) return "it has no host";
  if (code == CURLUE_BAD_PORT_NUMBER) return kBadPort;
  if (code == CURLUE_BAD_IPV6) return "its [ is never closed, or holds no IPv6 address";
  if (code != CURLUE_OK) return curl_url_strerror(code);

  const std::string port = url_part(parsed.get(), CURLUPART_PORT);
  const std::string query = url_part(parsed.get(), CURLUPART_QUERY);
  url = {url_part(parsed.get(), CURLUPART_SCHEME),
         {usual_host(url_part(parsed.get(), CURLUPART_HOST)), std::atoi(port.c_str())},
         url_part(parsed.get(), CURLUPART_PATH) + (query.empty() ? "" : '?' + query)};
  if (!port.empty() && url.place.port < least_port) return kBadPort;
  return url.place.host.empty() ? "its host is neither a name nor an address" : nullptr;
}

}  // namespace

std::optional<HostPort> parse_host_port(std::string_view text) {
  if (const std::optional<IpAddress> whole = parse_ip_address(text)) {
    return HostPort{to_string(*whole)};
  }
  Url url;
  if (text.find_first_of("/?#%") != std::string_view::npos ||
      read_url(std::string{"http://"}.append(text), 0, url) != nullptr) {
    return std::nullopt;
  }
  return url.place;
}

std::string to_string(const HostPort& place) {
  const bool is_v6 = place.host.find(':') != std::string::npos;
  const std::string host = is_v6 ? '[' + place.host + ']' : place.host;
  return place.port == 0 ? host : host + ':' + std::to_string(place.port);
}

std::string Url::origin() const {
  const int usual_port = scheme == "http" ? 80 : scheme == "https" ? 443 : 0;
  return scheme + "://" +
         to_string(HostPort{place.host, place.port == usual_port ? 0 : place.port});
}

std::optional<Url> parse_url(std::string_view text, std::string* problem) {
  Url url;
  const char* const wrong = read_url(std::string{text}, 1, url);
  if (wrong == nullptr) return url;
  if (problem != nullptr) *problem = wrong;
  return std::nullopt;
}

std::optional<std::string> percent_decoded(std::string_view text) {
  if (text.empty()) return "";
  int size = 0;
  const CurlText decoded{
      curl_easy_unescape(nullptr, text.data(), static_cast<int>(text.size()), &size), curl_free};
  // libcurl passes over a '%' that it cannot decode, which shows in the size.
  if (!decoded || size != std::ssize(text) - 2 * std::ranges::count(text, '%')) return std::nullopt;
  std::string result{decoded.get()};
  if (std::ssize(result) != size) return std::nullopt;
  return result;
}

}  // namespace sidestep::protocol
