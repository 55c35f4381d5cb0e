#include <fmt/core.h>

#include <boost/beast/http/status.hpp>

#include "config/files/unicode.hpp"
#include "server/core/time.hpp"
#include "server/http/message.hpp"

namespace sidestep::server {
namespace {

/// Whatever a handler put in a header, it cannot start another.
std::string header_line(std::string_view name, std::string_view value) {
  std::string line = fmt::format("{}: {}", name, value);
  std::erase_if(line, [](unsigned char byte) { return byte < ' ' || byte == 0x7F; });
  return line + "\r\n";
}

}  // namespace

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

}  // namespace sidestep::server
