#pragma once

// Before Asio, which uses std::exchange without including it.
#include <utility>

#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>
#include <optional>
#include <string>
#include <variant>

#include "server/http/http_server.hpp"

namespace sidestep::server {

struct RequestFault {
  HttpRefusal cause;
  std::string detail;
};

/// Reads one HTTP/1 request. It refuses any whose end a proxy might see in another place, since
/// the rest would be served as a request that the proxy never vetted.
class RequestReader {
 public:
  enum class Progress { kNeedsMore, kHeadRead, kDone };

  explicit RequestReader(const config::Limits& limits);

  /// Takes what it can from `inbox`, and no byte of the next request. `kHeadRead` comes once,
  /// before `kDone`. After a fault, the connection must be closed.
  std::variant<Progress, RequestFault> read(boost::beast::flat_buffer& inbox);

  /// Whether anything has come but empty lines.
  [[nodiscard]] bool has_begun() const { return parser_.got_some(); }

  /// Names are in lower case, and trailers are left out. Until the head is read, these are the
  /// lines so far that look like headers, which is enough to address a refusal.
  [[nodiscard]] NamedValues headers() const;

  [[nodiscard]] bool is_head() const;
  /// HEAD is given as GET.
  [[nodiscard]] std::string method() const;
  [[nodiscard]] std::string target() const { return std::string{parser_.get().target()}; }
  [[nodiscard]] bool is_http_1_0() const { return parser_.get().version() < 11; }
  [[nodiscard]] bool keeps_alive() const { return parser_.keep_alive(); }
  [[nodiscard]] bool expects_continue() const;
  [[nodiscard]] bool wants_websocket() const;
  std::string take_body() { return std::move(parser_.get().body()); }

 private:
  std::variant<Progress, RequestFault> read_head(boost::beast::flat_buffer& inbox);
  std::variant<Progress, RequestFault> read_body(boost::beast::flat_buffer& inbox);
  [[nodiscard]] std::optional<RequestFault> check_framing() const;

  boost::beast::http::request_parser<boost::beast::http::string_body> parser_;
  std::size_t header_limit_;
  std::size_t head_bytes_ = 0;  // Taken from the inbox, empty lines included.
  std::string head_;            // As much as has come, whether or not it was taken.
  std::size_t head_parsed_ = 0;
  std::optional<NamedValues> headers_;
};

}  // namespace sidestep::server
