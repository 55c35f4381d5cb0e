#include "server/operations/agones/reply_reader.hpp"

#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>

namespace sidestep::server {

struct ReplyReader::State {
  static constexpr std::size_t kWaitingBytes = 1 << 20;

  boost::beast::http::response_parser<boost::beast::http::string_body> parser;
  std::string unparsed;
};

ReplyReader::ReplyReader() : state_{std::make_unique<State>()} {
  state_->parser.body_limit(State::kWaitingBytes);
}

ReplyReader::~ReplyReader() = default;

bool ReplyReader::feed(std::string_view bytes) {
  auto& [parser, unparsed] = *state_;
  unparsed += bytes;
  while (!unparsed.empty() && !parser.is_done()) {
    // The watch never ends, so the limit is on what waits, not on the total.
    if (parser.chunked()) parser.body_limit(State::kWaitingBytes);
    boost::system::error_code failure;
    unparsed.erase(0, parser.put(boost::asio::buffer(unparsed), failure));
    if (failure == boost::beast::http::error::need_more) break;
    if (failure) return false;
  }
  return unparsed.size() + body().size() <= State::kWaitingBytes;
}

bool ReplyReader::feed_end() {
  if (!state_->parser.is_header_done()) return false;
  boost::system::error_code failure;
  state_->parser.put_eof(failure);
  return !failure;
}

bool ReplyReader::done() const { return state_->parser.is_done(); }

int ReplyReader::status() const {
  return state_->parser.is_header_done() ? static_cast<int>(state_->parser.get().result_int()) : 0;
}

const std::string& ReplyReader::body() const { return state_->parser.get().body(); }

std::optional<std::string> ReplyReader::take_line() {
  std::string& waiting = state_->parser.get().body();
  const std::size_t end = waiting.find('\n');
  if (end == std::string::npos) return std::nullopt;
  std::string line = waiting.substr(0, end);
  waiting.erase(0, end + 1);
  return line;
}

}  // namespace sidestep::server
