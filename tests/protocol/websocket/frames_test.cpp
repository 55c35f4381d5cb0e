#include "protocol/websocket/frames.hpp"

#include <gtest/gtest.h>

#include <array>

namespace sidestep::protocol {
namespace {

using namespace std::string_literals;

std::string client_frame(std::string_view payload,
                         WebSocketOpcode opcode = WebSocketOpcode::kBinary) {
  return websocket_frame(WebSocketRole::kClient, opcode, payload);
}

/// A client's frame with any first byte.
std::string frame_starting(unsigned char first, std::string_view payload) {
  return static_cast<char>(first) + client_frame(payload).substr(1);
}

/// What a server with a limit of 200 bytes hears, when the bytes come `step` at a time.
std::string heard_in_steps(std::string_view bytes, std::size_t step) {
  constexpr std::array kNames{"message", "ping", "pong", "close", "text", "large", "malformed"};
  WebSocketReader reader{WebSocketRole::kServer, 200};
  std::string heard;
  for (std::size_t at = 0; at < bytes.size(); at += step) {
    for (const WebSocketEvent& event : reader.read(bytes.substr(at, step))) {
      heard += kNames.at(static_cast<std::size_t>(event.kind));
      if (event.code != 0) heard += std::to_string(event.code);
      heard += "(" + event.data + ") ";
    }
  }
  return heard + (reader.has_ended() ? "end" : "...");
}

TEST(WebSocketFrames, AreWrittenAsInTheStandardsExamples) {
  const auto header_for = [](std::size_t size) {
    const std::string frame =
        websocket_frame(WebSocketRole::kServer, WebSocketOpcode::kBinary, std::string(size, 'x'));
    return frame.substr(0, frame.size() - size);
  };
  EXPECT_EQ(websocket_frame(WebSocketRole::kServer, WebSocketOpcode::kPing, "Hi"), "\x89\x02Hi");
  EXPECT_EQ(header_for(125), "\x82\x7D");
  EXPECT_EQ(header_for(256), "\x82\x7E\1\0"s);
  EXPECT_EQ(header_for(65536), "\x82\x7F\0\0\0\0\0\1\0\0"s);
  EXPECT_EQ(close_payload(1000, "ok"), "\x03\xE8ok");
  EXPECT_EQ(close_payload(1000, std::string(122, 'r') + "é").size(), 124);
  EXPECT_EQ(websocket_accept("dGhlIHNhbXBsZSBub25jZQ=="), "s3pPLMBiTxaQ9kYGzzhZRbK+xOo=");
}

TEST(WebSocketFrames, ReachTheOtherEndAtEverySize) {
  for (const auto& [from, to] : {std::pair{WebSocketRole::kClient, WebSocketRole::kServer},
                                 std::pair{WebSocketRole::kServer, WebSocketRole::kClient}}) {
    WebSocketReader reader{to, 65536};
    for (const std::size_t size : {0, 1, 125, 126, 4096, 65535, 65536}) {
      std::string message(size, 0);
      for (std::size_t at = 0; at < size; ++at) message[at] = static_cast<char>(at * 7);
      const auto events = reader.read(websocket_frame(from, WebSocketOpcode::kBinary, message));
      ASSERT_EQ(events.size(), 1) << size;
      EXPECT_TRUE(events[0].data == message) << size;
    }
  }
}

TEST(WebSocketFrames, AreReadAlikeHoweverTheBytesAreSplit) {
  const std::string half(150, 'h');
  const auto closing = [](std::string_view payload) {
    return client_frame(payload, WebSocketOpcode::kClose) + client_frame("late");
  };
  const std::pair<std::string, const char*> cases[] = {
      {frame_starting(0x02, "in ") + client_frame("?", WebSocketOpcode::kPing) +
           frame_starting(0x80, "parts") + client_frame("", WebSocketOpcode::kPong),
       "ping(?) message(in parts) pong() ..."},
      {frame_starting(0x81, "words") + client_frame("next"), "text() message(next) ..."},
      {frame_starting(0x02, half) + frame_starting(0x00, half) + frame_starting(0x80, half) +
           client_frame("next"),
       "large() message(next) ..."},
      {client_frame(std::string(70000, 'x')) + client_frame("next"), "large() message(next) ..."},
      {client_frame("first") + "\x82\xFF\0\0\1\0\0\0\0\0mask"s, "message(first) large() end"},
      {"\x82\xFF\0\0\1\0\0\0\0\0mask and more"s, "large() end"},
      {closing(close_payload(4001, "bye")), "close4001(bye) end"},
      {closing(""), "close() end"},
      {closing("\x03"), "malformed() end"},
      {closing(close_payload(1005)), "malformed() end"},
      {"\x82\x01u", "malformed() end"},
      {frame_starting(0x80, "continues nothing"), "malformed() end"},
      {frame_starting(0xC2, "compressed"), "malformed() end"},
      {frame_starting(0x83, "no such opcode"), "malformed() end"},
      {client_frame(half, WebSocketOpcode::kPing), "malformed() end"},
  };
  for (const auto& [bytes, expected] : cases) {
    for (const std::size_t step : {1, 3, 13, 100000}) {
      EXPECT_EQ(heard_in_steps(bytes, step), expected) << "in steps of " << step;
    }
  }
}

}  // namespace
}  // namespace sidestep::protocol
