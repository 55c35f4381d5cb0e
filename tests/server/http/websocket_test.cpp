#include <gtest/gtest.h>

#include "tests/server/http/echo_site.hpp"
#include "tests/support/process.hpp"
#include "tests/support/tcp_probe.hpp"

namespace sidestep::test {
namespace {

using server::HttpRefusal;

/// A client with an open WebSocket.
struct EchoPair {
  explicit EchoPair(const config::Settings& settings = {.sessions = {.timeout_seconds = 600}})
      : site{settings}, probe{site.port()}, handshake{probe.upgrade("/")} {
    EXPECT_TRUE(eventually([&] { return site.seen().socket != nullptr; }));
  }

  std::vector<bool> closes() const {
    EXPECT_TRUE(eventually([&] { return site.seen().websockets == 0; }));
    return site.seen().closes;
  }

  EchoSite site;
  TcpProbe probe;
  ProbeResponse handshake;
};

TEST(WebSocket, CarriesWholeMessages) {
  EchoPair pair;
  EXPECT_EQ(pair.handshake.headers["sec-websocket-accept"], "s3pPLMBiTxaQ9kYGzzhZRbK+xOo=");
  for (const std::size_t size : {0, 1, 125, 126, 256, 257, 65536, 3}) {
    std::string message(size, 'm');
    for (std::size_t at = 0; at < size; ++at) message[at] = static_cast<char>(at * 7);
    pair.probe.send_frame(ProbeFrame::kBinary, message);
    EXPECT_TRUE(pair.probe.read_frame().payload == message) << size;
  }
  pair.probe.send_frame(ProbeFrame::kBinary, "in ", /*is_last=*/false);
  pair.probe.send_frame(ProbeFrame::kPing, "?");
  pair.probe.send_frame(0, "parts");
  EXPECT_EQ(pair.probe.read_frame().opcode, ProbeFrame::kPong);
  EXPECT_EQ(pair.probe.read_frame().payload, "in parts");
}

TEST(WebSocket, TellsANormalCloseFromAnyOther) {
  for (const auto& [code, normal] :
       {std::pair{"\x03\xE8", true}, {"\x03\xE9", false}, {"", true}}) {
    EchoPair pair;
    pair.probe.send_frame(ProbeFrame::kClose, code);
    EXPECT_EQ(pair.probe.read_frame().opcode, ProbeFrame::kClose);
    EXPECT_TRUE(pair.probe.reads_end());
    EXPECT_EQ(pair.closes(), std::vector{normal});
  }
}

TEST(WebSocket, AnswersWith1000ExactlyWhenItTakesTheCloseAsNormal) {
  for (const std::string code : {"", "\x03\xE8", "\x03\xE9", "\x0B\xB8"}) {
    EchoPair pair;
    pair.probe.send_frame(ProbeFrame::kClose, code);
    const bool told_normal = pair.probe.read_frame().close_code() == 1000;
    EXPECT_EQ(pair.closes(), std::vector{told_normal});
  }
}

TEST(WebSocket, IsSafeToUseAfterThePeerVanishes) {
  const EchoSite site;
  EXPECT_EQ(TcpProbe{site.port()}.upgrade("/").status, 101);
  ASSERT_TRUE(eventually([&] { return site.seen().connections == 0; }));
  site.on_io_thread([](EchoSite::Seen& seen) {
    seen.socket->send("late", nullptr);
    seen.socket->close(1000, "late", "late");
    EXPECT_EQ(seen.socket->queued_bytes(), 0);
  });
  EXPECT_EQ(site.seen().closes, std::vector{false});
}

TEST(WebSocket, FlushesBeforeClosing) {
  EchoPair pair;
  const std::string block(2000, 'b');
  pair.site.on_io_thread([&](EchoSite::Seen& seen) {
    for (int sent = 0; sent < 100; ++sent) seen.socket->send(block, nullptr);
    EXPECT_GT(seen.socket->queued_bytes(), 0);
    seen.socket->close(4001, std::string(122, 'r') + "é", "last");
    seen.socket->send("too late", nullptr);
    EXPECT_TRUE(seen.closes.empty());
  });
  for (int read = 0; read < 100; ++read) ASSERT_EQ(pair.probe.read_frame().payload, block);
  EXPECT_EQ(pair.probe.read_frame().payload, "last");
  const ProbeFrame last = pair.probe.read_frame();
  EXPECT_EQ(last.close_code(), 4001);
  EXPECT_EQ(last.payload.substr(2), std::string(122, 'r'));
  pair.probe.send_frame(ProbeFrame::kClose, "\x03\xE8");
  EXPECT_EQ(pair.closes(), std::vector{false});
}

TEST(WebSocket, AnswersEveryPingOfABurstAndThenReadsOn) {
  EchoPair pair{{.limits = {.packets_per_second = 1000}}};
  constexpr int kPings = 200;  // More than one read takes.
  for (int ping = 0; ping < kPings; ++ping) {
    pair.probe.send_frame(ProbeFrame::kPing, std::string(100, 'p') + std::to_string(ping));
  }
  pair.probe.send_frame(ProbeFrame::kBinary, "after");
  for (int ping = 0; ping < kPings; ++ping) {
    ASSERT_EQ(pair.probe.read_frame(ProbeFrame::kPong).payload,
              std::string(100, 'p') + std::to_string(ping));
  }
  EXPECT_EQ(pair.probe.read_frame(ProbeFrame::kBinary).payload, "after");
}

TEST(WebSocket, RefusesBadFrames) {
  const struct {
    std::function<void(TcpProbe&)> misbehave;
    int code;
    HttpRefusal cause;
    const char* words;
  } cases[] = {
      {[](TcpProbe& probe) { probe.send_frame(ProbeFrame::kBinary, std::string(65537, 'x')); },
       1009, HttpRefusal::kFrameBytes, "limits.frame_bytes"},
      {[](TcpProbe& probe) { probe.send({"\x82\xFF\0\0\1\0\0\0\0\0mask", 14}); }, 1009,
       HttpRefusal::kFrameBytes, ""},
      {[](TcpProbe& probe) { probe.send_frame(ProbeFrame::kText, "hello"); }, 1003,
       HttpRefusal::kMalformedFrame, "binary"},
      {[](TcpProbe& probe) { probe.send("\x82\x01u"); }, 1002, HttpRefusal::kMalformedFrame, ""},
      {[](TcpProbe& probe) {
         for (int sent = 0; sent < 5000; ++sent) probe.send_frame(ProbeFrame::kPong, "");
       },
       1008, HttpRefusal::kPingRate, "limits.packets_per_second"},
  };
  for (const auto& row : cases) {
    SCOPED_TRACE(row.code);
    EchoPair pair{{.sessions = {.timeout_seconds = 600}, .limits = {.packets_per_second = 10}}};
    row.misbehave(pair.probe);
    const ProbeFrame frame = pair.probe.read_frame();
    EXPECT_EQ(frame.close_code(), row.code);
    EXPECT_NE(frame.payload.find(row.words), std::string::npos) << frame.payload;
    pair.probe.send_frame(ProbeFrame::kClose, "\x03\xE8");
    EXPECT_EQ(pair.closes(), std::vector{false});
    EXPECT_EQ(pair.site.seen().refusals, std::vector{row.cause});
  }
}

TEST(WebSocket, KeepsWhatHadComeBeforeItWasClosedAndBlamesNobodyForWhatIsUnread) {
  const EchoSite site{{.sessions = {.timeout_seconds = 0.3}}};
  TcpProbe probe{site.port()};
  ASSERT_EQ(probe.upgrade("/deaf").status, 101);
  probe.send_frame(ProbeFrame::kBinary, "goodbye");
  const int sweeps = site.seen().sweeps;
  ASSERT_TRUE(eventually([&] { return site.seen().sweeps > sweeps + 8; }));
  EXPECT_EQ(site.seen().websockets, 1);
  site.on_io_thread([](EchoSite::Seen& seen) { seen.socket->close(4001, "", ""); });
  std::string heard;
  EXPECT_FALSE(site.seen().socket->read([&](std::string_view message) {
    heard += message;
    return true;
  }));
  EXPECT_EQ(heard, "goodbye");
}

TEST(WebSocket, ReadsOnlySoManyFragmentsInATurn) {
  const EchoSite site{{.sessions = {.timeout_seconds = 600}}};
  TcpProbe probe{site.port()};
  ASSERT_EQ(probe.upgrade("/deaf").status, 101);
  ASSERT_TRUE(eventually([&] { return site.seen().socket != nullptr; }));
  probe.send_frame(ProbeFrame::kBinary, "at ", /*is_last=*/false);
  for (int count = 0; count < 5000; ++count) probe.send_frame(0, "", /*is_last=*/false);
  probe.send_frame(0, "last");
  const int sweeps = site.seen().sweeps;
  ASSERT_TRUE(eventually([&] { return site.seen().sweeps > sweeps + 1; }));
  std::string heard;
  int turns = 0;
  ASSERT_TRUE(eventually([&] {
    ++turns;
    site.seen().socket->fetch(nullptr);
    site.seen().socket->read([&](std::string_view message) {
      heard = message;
      return true;
    });
    return !heard.empty();
  }));
  EXPECT_EQ(heard, "at last");
  EXPECT_GT(turns, 5);
}

TEST(WebSocket, ClosesIfItsReceiverThrows) {
  const EchoSite site;
  TcpProbe probe{site.port()};
  ASSERT_EQ(probe.upgrade("/fail").status, 101);
  const ProbeFrame frame = probe.read_frame();
  EXPECT_EQ(frame.close_code(), 1011);
  EXPECT_NE(frame.payload.find("internal_error"), std::string::npos) << frame.payload;
  EXPECT_EQ(site.seen().refusals, std::vector{HttpRefusal::kHandlerFailed});
}

TEST(WebSocket, BoundsThePongsThatWaitForAClientThatNeverReads) {
  EchoPair pair{{.sessions = {.timeout_seconds = 600},
                 .limits = {.packets_per_second = 1'000'000, .queued_bytes = 4096}}};
  for (int sent = 0; sent < 100'000 && (sent % 100 != 0 || pair.site.seen().refusals.empty());
       ++sent) {
    pair.probe.send_frame(ProbeFrame::kPing, std::string(125, 'p'));
  }
  EXPECT_EQ(pair.site.seen().refusals, std::vector{HttpRefusal::kQueuedBytes});
}

TEST(WebSocket, BoundsWhatWaitsForAClientThatNeverReads) {
  EchoPair pair{{.sessions = {.timeout_seconds = 600}, .limits = {.queued_bytes = 50000}}};
  int sent_bytes = 0;
  for (; pair.site.seen().refusals.empty() && sent_bytes < 1000000; sent_bytes += 1000) {
    pair.site.on_io_thread([](EchoSite::Seen& seen) {
      seen.socket->send(std::string(1000, 's'), nullptr);
      EXPECT_LE(seen.socket->queued_bytes(), 50000);
    });
  }
  ASSERT_EQ(pair.site.seen().refusals, std::vector{HttpRefusal::kQueuedBytes});
  const ProbeFrame last = pair.probe.read_frame(ProbeFrame::kClose);
  EXPECT_NE(last.payload.find("limits.queued_bytes"), std::string::npos);
}

TEST(WebSocket, GivesUpOnACloseThatCannotFlush) {
  EchoPair pair{{.sessions = {.timeout_seconds = 1}}};
  pair.site.on_io_thread([](EchoSite::Seen& seen) {
    seen.socket->send(std::string(16 << 20, 's'), nullptr);
    seen.socket->close(1001, "", "");
  });
  EXPECT_TRUE(eventually([&] {
    pair.probe.send_frame(ProbeFrame::kBinary, "still here");
    return pair.site.seen().websockets == 0;
  }));
}

TEST(WebSocket, PingsAnIdlePeerAndDropsADeadOne) {
  EchoPair pair{{.sessions = {.timeout_seconds = 1.5}}};
  // Four pings span more than the timeout, so the pongs are what keep it open.
  for (int answered = 0; answered < 4; ++answered) {
    ASSERT_EQ(pair.probe.read_frame().opcode, ProbeFrame::kPing);
    pair.probe.send_frame(ProbeFrame::kPong, "");
  }
  EXPECT_EQ(pair.closes(), std::vector{false});
}

}  // namespace
}  // namespace sidestep::test
