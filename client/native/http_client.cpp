#include "client/native/http_client.hpp"

#include <curl/curl.h>
#include <unistd.h>

#include <algorithm>
#include <optional>
#include <system_error>
#include <utility>

namespace sidestep::client {
namespace {

CURLM* start_curl() {
  [[maybe_unused]] static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
  return curl_multi_init();
}

long whole_milliseconds(protocol::Duration time) {
  return std::chrono::ceil<std::chrono::milliseconds>(time).count();
}

/// "host:port:address,address", which stands in for a lookup.
std::string known_addresses(const HttpRequest& request) {
  std::string entry = to_string(request.url.place) + ':';
  for (const protocol::netcode::Address& address : request.addresses) {
    entry += to_string(protocol::HostPort{to_string(address.host())}) + ',';
  }
  entry.pop_back();
  return entry;
}

}  // namespace

/// libcurl's callbacks only take notes here, so that no code of the caller's runs inside libcurl.
struct HttpClient::Transfer {
  using Lines = std::unique_ptr<curl_slist, void (*)(curl_slist*)>;

  template <class Value>
  void set(CURLoption option, Value value) {
    curl_easy_setopt(handle.get(), option, value);
  }

  [[nodiscard]] long info(CURLINFO what) const {
    long value = 0;
    curl_easy_getinfo(handle.get(), what, &value);
    return value;
  }

  [[nodiscard]] const char* header(const char* name) const {
    curl_header* found = nullptr;
    const CURLHcode code =
        curl_easy_header(handle.get(), name, 0, CURLH_HEADER | CURLH_1XX, -1, &found);
    return code == CURLHE_OK ? found->value : "";
  }

  static void add(Lines& lines, const std::string& line) {
    lines.reset(curl_slist_append(lines.release(), line.c_str()));
  }

  void set_options() {
    set(CURLOPT_PRIVATE, this);
    set(CURLOPT_URL, (request.url.origin() + request.url.target).c_str());
    set(CURLOPT_CUSTOMREQUEST, request.method.c_str());
    set(CURLOPT_PROXY, "");
    set(CURLOPT_USERAGENT, "Sidestep");
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_CONNECTTIMEOUT_MS, whole_milliseconds(request.connect_timeout));
    set(CURLOPT_HEADERFUNCTION, took_header);
    set(CURLOPT_HEADERDATA, this);
    set(CURLOPT_WRITEFUNCTION, took_body);
    set(CURLOPT_WRITEDATA, this);
    if (!request.ca_file.empty()) set(CURLOPT_CAINFO, request.ca_file.c_str());
    if (!request.addresses.empty() && !protocol::parse_ip_address(request.url.place.host)) {
      add(addresses, known_addresses(request));
      set(CURLOPT_RESOLVE, addresses.get());
    }
    for (const std::string& line : request.headers) add(headers, line);
    if (!request.json.empty()) {
      set(CURLOPT_POSTFIELDS, request.json.c_str());
      add(headers, "Content-Type: application/json");
      add(headers, "Expect:");
    }
    if (!request.keep_alive) {
      set(CURLOPT_FORBID_REUSE, 1L);
      add(headers, request.upgrade.empty() ? "Connection: close" : "Connection: Upgrade");
    }
    if (!request.upgrade.empty()) {
      add(headers, "Upgrade: " + request.upgrade);
      set(CURLOPT_CLOSESOCKETFUNCTION, close_socket);
      set(CURLOPT_CLOSESOCKETDATA, this);
    }
    set(CURLOPT_HTTPHEADER, headers.get());
  }

  static std::size_t took_header(const char* line, std::size_t, std::size_t size, void* transfer) {
    Transfer& self = *static_cast<Transfer*>(transfer);
    if (line[0] != '\r' && line[0] != '\n') return size;
    self.response.status = static_cast<int>(self.info(CURLINFO_RESPONSE_CODE));
    self.response.location = self.header("Location");
    self.response.websocket_accept = self.header("Sec-WebSocket-Accept");
    curl_off_t seconds = 0;
    curl_easy_getinfo(self.handle.get(), CURLINFO_RETRY_AFTER, &seconds);
    self.response.retry_after = std::chrono::seconds{std::max<curl_off_t>(seconds, 0)};
    return size;
  }

  static std::size_t took_body(const char* bytes, std::size_t, std::size_t size, void* transfer) {
    Transfer& self = *static_cast<Transfer*>(transfer);
    if (self.request.most_body_bytes == 0) return size;
    const std::string& body = self.response.body.append(bytes, size);
    const std::size_t in_lines = self.is_stream() ? body.rfind('\n') + 1 : 0;
    return body.size() - in_lines <= self.request.most_body_bytes ? size : 0;
  }

  static int close_socket(void* transfer, curl_socket_t socket) {
    Transfer& self = *static_cast<Transfer*>(transfer);
    if (!self.keeps_socket) return ::close(socket);
    self.response.socket = socket;
    return 0;
  }

  [[nodiscard]] bool is_stream() const { return request.on_line && response.is_success(); }

  [[nodiscard]] std::string failure() const {
    if (*result == CURLE_OK) return "";
    if (*result == CURLE_WRITE_ERROR) return "the response is too long";
    const int cause =
        *result == CURLE_COULDNT_CONNECT ? static_cast<int>(info(CURLINFO_OS_ERRNO)) : 0;
    return cause != 0 ? std::generic_category().message(cause) : curl_easy_strerror(*result);
  }

  HttpRequest request;
  Done done;
  protocol::Time deadline;
  HttpResponse response;
  std::optional<CURLcode> result;
  bool keeps_socket = false;
  Lines headers{nullptr, curl_slist_free_all};
  Lines addresses{nullptr, curl_slist_free_all};
  std::unique_ptr<CURL, void (*)(CURL*)> handle{curl_easy_init(), curl_easy_cleanup};
};

HttpClient::HttpClient() : multi_{start_curl()} {}

HttpClient::~HttpClient() {
  while (!transfers_.empty()) cancel(transfers_.begin()->first);
  curl_multi_cleanup(multi_);
}

HttpClient::RequestId HttpClient::start(HttpRequest request, Done done) {
  const auto transfer = std::make_shared<Transfer>();
  transfer->deadline = protocol::Time::clock::now() + request.timeout;
  transfer->request = std::move(request);
  transfer->done = std::move(done);
  transfer->set_options();
  curl_multi_add_handle(multi_, transfer->handle.get());
  transfers_[++last_id_] = transfer;
  return last_id_;
}

void HttpClient::cancel(RequestId id) {
  const auto entry = transfers_.extract(id);
  if (entry) curl_multi_remove_handle(multi_, entry.mapped()->handle.get());
}

void HttpClient::wake() { curl_multi_wakeup(multi_); }

void HttpClient::run(protocol::Time deadline) {
  for (const auto& [id, transfer] : transfers_) deadline = std::min(deadline, transfer->deadline);
  const protocol::Time now = protocol::Time::clock::now();
  const long wait =
      whole_milliseconds(std::clamp(deadline, now, now + std::chrono::hours{1}) - now);
  if (wait > 0) curl_multi_poll(multi_, nullptr, 0, static_cast<int>(wait), nullptr);

  // Connecting, sending and reading can each take a round of their own.
  constexpr int kMostRounds = 8;
  int count = 0;
  for (int round = 0, ready = 1; round < kMostRounds && ready > 0; ++round) {
    curl_multi_perform(multi_, &count);
    curl_multi_wait(multi_, nullptr, 0, 0, &ready);
  }
  while (const CURLMsg* message = curl_multi_info_read(multi_, &count)) {
    char* transfer = nullptr;
    curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &transfer);
    reinterpret_cast<Transfer*>(transfer)->result = message->data.result;
  }
  // A callback may start or cancel any request.
  for (auto next = transfers_.begin(); next != transfers_.end();) {
    const RequestId id = next->first;
    settle(id);
    next = transfers_.upper_bound(id);
  }
}

void HttpClient::settle(RequestId id) {
  const std::shared_ptr<Transfer> transfer = transfers_.at(id);
  HttpResponse& response = transfer->response;
  if (transfer->is_stream()) {
    transfer->deadline = protocol::Time::max();
    for (std::size_t end; (end = response.body.find('\n')) != std::string::npos;) {
      transfer->request.on_line(std::string_view{response.body}.substr(0, end));
      response.body.erase(0, end + 1);
      if (!transfers_.contains(id)) return;
    }
  }
  if (response.status == 101 && !transfer->request.upgrade.empty() && !transfer->result) {
    transfer->keeps_socket = true;
    transfer->result = CURLE_OK;
  }
  if (!transfer->result && protocol::Time::clock::now() < transfer->deadline) return;
  transfer->result = transfer->result.value_or(CURLE_OPERATION_TIMEDOUT);
  response.failure = transfer->failure();
  response.connected = transfer->info(CURLINFO_REQUEST_SIZE) > 0;
  cancel(id);
  transfer->done(std::move(response));
}

}  // namespace sidestep::client
