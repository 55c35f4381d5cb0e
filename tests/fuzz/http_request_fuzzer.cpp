// The first line is a request's target, and each line after it a header: "name:value".
// The same bytes are also read as they would be from a socket.

#include <cstdint>
#include <cstdlib>

#include "config/files/unicode.hpp"
#include "config/files/words.hpp"
#include "server/http/request_reader.hpp"
#include "server/http/site.hpp"

namespace sidestep::server {
namespace {

HttpAnswer check_request(const HttpRequest& request) {
  const std::string host = to_string(request.host);
  const bool sound =
      request.path.starts_with('/') && request.path.find('\0') == std::string::npos &&
      host.find_first_of("/@?#\\\"<> \r\n") == std::string::npos &&
      protocol::parse_host_port(host) == request.host &&
      (!request.from_loopback || request.client.is_loopback()) && !has_bearer(request, "");
  if (!sound) std::abort();
  return error_response(404, "not_found", request.path);
}

void try_request(std::string_view text) {
  static const HttpSite site{
      {.server = {.allowed_origins = {"https://game.example"},
                  .trusted_proxies = {"127.0.0.1", "10.0.0.0/8", "fc00::/7"}}},
      {.handler = check_request}};
  const std::vector<std::string_view> lines = config::split_on(text, '\n');
  HttpRequest request{.method = "GET"};
  for (std::size_t at = 1; at < lines.size(); ++at) {
    const std::size_t colon = lines[at].find(':');
    request.headers.emplace_back(lines[at].substr(0, colon), lines[at].substr(colon + 1));
  }
  request.identify(*protocol::parse_ip_address("127.0.0.1"), site.trusted_proxies);
  site.answer(request, lines.front());
  for (const unsigned char byte : config::escape_for_terminal(text)) {
    if (byte < ' ') std::abort();
  }
}

void try_reading(std::string_view text) {
  RequestReader reader{{}};
  boost::beast::flat_buffer inbox;
  for (;;) {
    const auto outcome = reader.read(inbox);
    const auto* progress = std::get_if<RequestReader::Progress>(&outcome);
    if (progress == nullptr || *progress == RequestReader::Progress::kDone) break;
    if (*progress == RequestReader::Progress::kHeadRead) continue;
    if (text.empty()) break;
    const std::size_t bytes = boost::asio::buffer_copy(inbox.prepare(7), boost::asio::buffer(text));
    inbox.commit(bytes);
    text.remove_prefix(bytes);
  }
  reader.salvage_headers();
  for (const auto& [name, value] : reader.request.headers) {
    if (value.find('\n') != std::string::npos) std::abort();
  }
}

}  // namespace
}  // namespace sidestep::server

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  sidestep::server::try_request({reinterpret_cast<const char*>(data), size});
  sidestep::server::try_reading({reinterpret_cast<const char*>(data), size});
  return 0;
}
