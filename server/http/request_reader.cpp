#include "server/http/request_reader.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "config/files/words.hpp"

namespace sidestep::server {
namespace {

namespace http = boost::beast::http;

std::string_view unread_text(const boost::beast::flat_buffer& inbox) {
  return {static_cast<const char*>(inbox.data().data()), inbox.size()};
}

bool lists_token(const NamedValues& headers, std::string_view name, std::string_view token) {
  return std::ranges::any_of(header_items(headers, name), [&](std::string_view item) {
    return config::ascii_lower(item) == token;
  });
}

}  // namespace

RequestReader::RequestReader(const config::Limits& limits, FindBodyLimit find_body_limit)
    : header_limit_{static_cast<std::size_t>(limits.http_header_bytes)},
      body_limit_{limits.http_body_bytes, "limits.http_body_bytes"},
      find_body_limit_{std::move(find_body_limit)} {
  header_limit(limits.http_header_bytes);
  body_limit(boost::none);  // Until the head has been read.
}

std::variant<RequestReader::Progress, RequestFault> RequestReader::read_head(
    boost::beast::flat_buffer& inbox) {
  if (!has_begun()) {
    // Some clients follow a body with an empty line (RFC 9112, 2.2).
    for (; unread_text(inbox).starts_with("\r\n"); head_bytes_ += 2) inbox.consume(2);
    if (head_bytes_ > header_limit_) return RequestFault{HttpRefusal::kHeaderBytes};
    if (unread_text(inbox) == "\r") return Progress::kNeedsMore;
  }
  if (inbox.size() == 0) return Progress::kNeedsMore;

  head_ += unread_text(inbox).substr(head_.size() - head_parsed_);
  boost::system::error_code failure;
  const std::size_t used = put(inbox.data(), failure);
  inbox.consume(used);
  head_parsed_ += used;
  head_bytes_ += used;
  // Beast limits the request line and the fields separately.
  const bool starved = failure == http::error::need_more;
  if (head_bytes_ + (starved ? inbox.size() : 0) > header_limit_) {
    return RequestFault{HttpRefusal::kHeaderBytes};
  }
  if (failure && !starved) return fault_of(failure);
  if (!is_header_done()) return Progress::kNeedsMore;

  head_is_read_ = true;
  head_.resize(head_parsed_);
  if (std::optional<RequestFault> fault = check_framing()) return std::move(*fault);
  if (std::optional<RequestFault> fault = limit_body()) return std::move(*fault);
  request.wants_websocket = request.method == "GET" && !is_head && !is_http_1_0 &&
                            lists_token(request.headers, "connection", "upgrade") &&
                            lists_token(request.headers, "upgrade", "websocket");
  return Progress::kHeadRead;
}

std::variant<RequestReader::Progress, RequestFault> RequestReader::read_body(
    boost::beast::flat_buffer& inbox) {
  while (inbox.size() > 0 && !is_done()) {
    boost::system::error_code failure;
    inbox.consume(put(inbox.data(), failure));
    if (failure == http::error::need_more) {
      // Beast does not limit a chunk's header, or the trailers.
      if (inbox.size() > header_limit_) return RequestFault{HttpRefusal::kHeaderBytes};
      break;
    }
    if (failure) return fault_of(failure);
  }
  return is_done() ? Progress::kDone : Progress::kNeedsMore;
}

// RFC 9112, 5.2, 6.1 and 6.3. Beast takes a coding that it does not know to mean no body at all.
std::optional<RequestFault> RequestReader::check_framing() const {
  const auto malformed = [](const char* why) {
    return RequestFault{HttpRefusal::kMalformedRequest, why};
  };
  if (head_.find("\r\n ") != std::string::npos || head_.find("\r\n\t") != std::string::npos) {
    return malformed("a header must not be folded onto a second line");
  }
  const std::vector<std::string_view> codings = header_items(request.headers, "transfer-encoding");
  if (codings.empty()) return std::nullopt;
  if (is_http_1_0) return malformed("Transfer-Encoding needs HTTP/1.1");
  if (codings.size() > 1 || config::ascii_lower(codings.front()) != "chunked") {
    return malformed("Transfer-Encoding must be chunked and nothing else");
  }
  return std::nullopt;
}

std::optional<RequestFault> RequestReader::limit_body() {
  const std::optional<BodyLimit> own = find_body_limit_ ? find_body_limit_(request) : std::nullopt;
  if (own && own->bytes > body_limit_.bytes) body_limit_ = *own;
  const auto most_bytes = static_cast<std::uint64_t>(body_limit_.bytes);
  if (content_length().value_or(0) > most_bytes) return fault_of(http::error::body_limit);
  body_limit(most_bytes);
  return std::nullopt;
}

RequestFault RequestReader::fault_of(Failure failure) const {
  if (failure == http::error::header_limit) return {HttpRefusal::kHeaderBytes};
  if (failure != http::error::body_limit)
    return {HttpRefusal::kMalformedRequest, failure.message()};
  return {HttpRefusal::kBodyBytes,
          fmt::format("over {} ({})", body_limit_.name, body_limit_.bytes)};
}

void RequestReader::salvage_headers() {
  if (head_is_read_) return;
  request.headers.clear();
  for (const std::string_view line : config::split_on(head_, '\n')) {
    if (line == "\r" || !line.ends_with('\r')) break;
    const std::size_t colon = line.find(':');
    if (colon == std::string_view::npos) continue;
    request.headers.emplace_back(config::ascii_lower(line.substr(0, colon)),
                                 config::trim(line.substr(colon + 1, line.size() - colon - 2)));
  }
}

bool RequestReader::expects_continue() const {
  return !is_done() && !is_http_1_0 && lists_token(request.headers, "expect", "100-continue");
}

void RequestReader::on_request_impl(http::verb /*known*/, Text method, Text raw_target, int version,
                                    Failure& /*failure*/) {
  is_head = method == "HEAD";
  request.method = is_head ? "GET" : method;
  target = raw_target;
  is_http_1_0 = version < 11;
}

void RequestReader::on_field_impl(http::field /*known*/, Text name, Text value,
                                  Failure& /*failure*/) {
  // A chunked body's trailers come this way too, and no proxy has vetted those.
  if (!head_is_read_) request.headers.emplace_back(config::ascii_lower(name), value);
}

/// Beast lets a line break by in a quoted extension, where a proxy may see the end of the line.
void RequestReader::on_chunk_header_impl(std::uint64_t /*size*/, Text extensions,
                                         Failure& failure) {
  const auto is_control = [](unsigned char byte) { return byte < ' ' && byte != '\t'; };
  if (std::ranges::any_of(extensions, is_control)) failure = http::error::bad_chunk_extension;
}

std::size_t RequestReader::on_body_impl(Text bytes, Failure& /*failure*/) {
  request.body.append(bytes.data(), bytes.size());
  return bytes.size();
}

}  // namespace sidestep::server
