#include "client/native/url.hpp"

#include <gtest/gtest.h>

#include "client/native/seat.hpp"

namespace sidestep::client {
namespace {

TEST(ClientUrl, ReadsWhatPeopleType) {
  const std::pair<const char*, protocol::Url> rows[] = {
      {"http://127.0.0.1:7777", {"http", {"127.0.0.1", 7777}, ""}},
      {"HTTP://localhost/", {"http", {"localhost", 80}, ""}},
      {"localhost:7777", {"http", {"localhost", 7777}, ""}},
      {"http://[::1]:65535/game/#top", {"http", {"::1", 65535}, "/game"}},
      {"http://localhost?a=b:c", {"http", {"localhost", 80}, "/?a=b:c"}},
  };
  for (const auto& [text, url] : rows) EXPECT_TRUE(server_url(text, "http") == url) << text;
  EXPECT_EQ(to_string(server_url("ws://[::1]:5/v1/play", "ws").place), "[::1]:5");
}

TEST(ClientUrl, SaysWhatIsWrong) {
  const struct {
    const char* text;
    const char* code;
    const char* hint;
  } rows[] = {
      {"", "bad_url", "no host"},
      {"http://:7777", "bad_url", "no host"},
      {"ftp://localhost", "bad_url", "scheme"},
      {"http://localhost:", "bad_url", "port"},
      {"http://localhost:0", "bad_url", "port"},
      {"http://localhost:65536", "bad_url", "port"},
      {"http://localhost:77x", "bad_url", "port"},
      {"http://::1:7777", "bad_url", "brackets"},
      {"http://[::1", "bad_url", "never closed"},
      {"http://me@localhost", "bad_url", "user name"},
      {"http://localhost/\r\nX: y", "bad_url", "space"},
      {"https://localhost", "no_tls", "no TLS"},
      {"wss://localhost/v1/play?ticket=secret", "no_tls", "no TLS"},
  };
  for (const auto& [text, code, hint] : rows) {
    try {
      server_url(text, "http");
      ADD_FAILURE() << text;
    } catch (const Error& error) {
      const std::string message = error.what();
      EXPECT_EQ(error.code(), code) << text;
      EXPECT_NE(message.find(hint), std::string::npos) << message;
      EXPECT_EQ(message.find("secret"), std::string::npos) << message;
    }
  }
}

}  // namespace
}  // namespace sidestep::client
