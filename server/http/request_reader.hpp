#pragma once

// Before Asio, which uses std::exchange without including it.
#include <utility>

#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/basic_parser.hpp>
#include <optional>
#include <string>

#include "server/http/http_server.hpp"

namespace sidestep::server {

struct RequestFault {
  HttpRefusal cause;
  std::string detail;
};

/// Reads one HTTP/1 request. It refuses any whose end a proxy might see in another place, since
/// the rest would be served as a request that the proxy never vetted.
class RequestReader final : private boost::beast::http::basic_parser</*isRequest=*/true> {
 public:
  enum class Progress { kNeedsMore, kHeadRead, kDone };

  explicit RequestReader(const config::Limits& limits, FindBodyLimit find_body_limit = {});

  /// Takes what it can from `inbox`, and no byte of the next request. `kHeadRead` comes once,
  /// before `kDone`. After a fault, the connection must be closed.
  std::variant<Progress, RequestFault> read(boost::beast::flat_buffer& inbox) {
    return head_is_read_ ? read_body(inbox) : read_head(inbox);
  }

  /// Whether anything has come but empty lines.
  [[nodiscard]] bool has_begun() const { return got_some(); }

  /// If the head has not been read, gives the request those lines so far that look like headers,
  /// which is enough to address a refusal.
  void salvage_headers();

  [[nodiscard]] bool keeps_alive() const { return keep_alive(); }
  [[nodiscard]] bool expects_continue() const;

  /// The reader fills in its method, headers, body and `wants_websocket`. Trailers are left out.
  HttpRequest request;
  // The rest of the request line.
  std::string target;
  bool is_head = false;
  bool is_http_1_0 = false;

 private:
  using Text = boost::beast::string_view;
  using Failure = boost::system::error_code;

  std::variant<Progress, RequestFault> read_head(boost::beast::flat_buffer& inbox);
  std::variant<Progress, RequestFault> read_body(boost::beast::flat_buffer& inbox);
  [[nodiscard]] std::optional<RequestFault> check_framing() const;
  [[nodiscard]] std::optional<RequestFault> limit_body();
  [[nodiscard]] RequestFault fault_of(Failure failure) const;

  // What Beast calls as it parses.
  void on_request_impl(boost::beast::http::verb, Text method, Text raw_target, int version,
                       Failure&) override;
  void on_field_impl(boost::beast::http::field, Text name, Text value, Failure&) override;
  void on_chunk_header_impl(std::uint64_t, Text extensions, Failure& failure) override;
  std::size_t on_body_impl(Text bytes, Failure&) override;
  std::size_t on_chunk_body_impl(std::uint64_t, Text bytes, Failure& failure) override {
    return on_body_impl(bytes, failure);
  }
  void on_response_impl(int, Text, int, Failure&) override {}
  void on_header_impl(Failure&) override {}
  void on_body_init_impl(const boost::optional<std::uint64_t>&, Failure&) override {}
  void on_finish_impl(Failure&) override {}

  std::size_t header_limit_;
  BodyLimit body_limit_;
  FindBodyLimit find_body_limit_;
  std::size_t head_bytes_ = 0;  // Taken from the inbox, empty lines included.
  std::string head_;            // As much as has come, whether or not it was taken.
  std::size_t head_parsed_ = 0;
  bool head_is_read_ = false;
};

}  // namespace sidestep::server
