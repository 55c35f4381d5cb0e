#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace sidestep::test {

struct ProbeResponse {
  int status = 0;                              ///< 0: the server hung up instead.
  std::map<std::string, std::string> headers;  ///< Names are in lower case.
  std::string body;
};

struct ProbeFrame {
  static constexpr int kText = 1;
  static constexpr int kBinary = 2;
  static constexpr int kClose = 8;
  static constexpr int kPing = 9;
  static constexpr int kPong = 10;

  int opcode = -1;  ///< -1: the server hung up instead.
  std::string payload;

  [[nodiscard]] int close_code() const;
};

/// A blocking connection to loopback that sends exactly the bytes it is given, sound or not.
/// A read that gets nothing for a minute throws.
class TcpProbe {
 public:
  explicit TcpProbe(int port, bool over_ipv6 = false);
  ~TcpProbe();
  TcpProbe(const TcpProbe&) = delete;
  TcpProbe& operator=(const TcpProbe&) = delete;

  void send(std::string_view bytes) const;
  ProbeResponse read_response(bool has_body = true);
  /// True if the server hangs up without sending more.
  [[nodiscard]] bool reads_end();

  /// `headers` are whole lines, each ending in CRLF.
  ProbeResponse request(std::string_view method, std::string_view target,
                        std::string_view headers = "", std::string_view body = "");
  ProbeResponse upgrade(std::string_view target, std::string_view headers = "");

  void send_frame(int opcode, std::string_view payload, bool is_last = true) const;
  ProbeFrame read_frame();
  /// Skips frames until one has that opcode, or the server hangs up.
  ProbeFrame read_frame(int opcode);

 private:
  bool fill(std::size_t bytes);
  std::string take(std::size_t bytes);

  int port_;
  int socket_;
  std::string inbox_;
};

/// A TCP port that was free on loopback a moment ago, for programs that cannot take port 0.
int free_tcp_port();

/// Whether this machine has ::1.
bool has_ipv6_loopback();

}  // namespace sidestep::test
