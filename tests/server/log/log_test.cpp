#include "server/core/log.hpp"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <functional>
#include <sstream>

#include "config/files/unicode.hpp"
#include "tests/support/temp_dir.hpp"

namespace sidestep::server {
namespace {

std::vector<std::string> logged_lines(const config::LogSettings& settings,
                                      const std::function<void()>& work) {
  const test::TempDir folder;
  const std::filesystem::path file = folder.write("log", "");
  const int descriptor = open(file.c_str(), O_WRONLY);
  {
    const Logging logging{settings, descriptor};
    work();
  }
  close(descriptor);
  std::vector<std::string> lines;
  std::istringstream text{test::read_file(file)};
  for (std::string line; std::getline(text, line);) lines.push_back(line);
  return lines;
}

TEST(Log, KeepsAPlayersTextOnItsLine) {
  const auto work = [] {
    log_debug("hidden");
    log_warning("{} joined", "Zoë\"\n\x1b[2J\xFF%v{}");
  };
  const std::vector text = logged_lines({}, work);
  ASSERT_EQ(text.size(), 1);
  EXPECT_TRUE(text[0].ends_with(R"(Z warning Zoë"\n\u001b[2J\xff%v{} joined)")) << text[0];
  const std::vector json = logged_lines({.format = config::LogFormat::kJson}, work);
  ASSERT_EQ(json.size(), 1);
  EXPECT_TRUE(json[0].starts_with(R"({"time":"2)"));
  EXPECT_TRUE(
      json[0].ends_with(R"(Z","level":"warning","message":"Zoë\"\n\u001b[2J\ufffd%v{} joined"})"))
      << json[0];
}

TEST(Log, EscapesEveryKindOfInvalidUtf8) {
  const std::pair<const char*, const char*> cases[] = {
      {"\xF0\x9F\x8E\xAE", "\xF0\x9F\x8E\xAE"},
      {"\xC0\x8A", R"(\xc0\x8a)"},
      {"\xED\xA0\x80", R"(\xed\xa0\x80)"},
      {"\xF4\x90\x80\x80", R"(\xf4\x90\x80\x80)"},
      {"\xE2\x82", R"(\xe2\x82)"},
      {"\xC2\x9B\xE2\x80\xA8\x7F\\", R"(\u009b\u2028\u007f\\)"},
  };
  for (const auto& [bytes, escaped] : cases) EXPECT_EQ(config::escape_for_terminal(bytes), escaped);
}

TEST(Log, WhatScriptsPrintCrowdsNothingElseOut) {
  const std::vector lines = logged_lines({.lines_per_second = 5}, [] {
    for (int line = 0; line < 1000; ++line) log_line(LogLevel::kPrinted, "chatter", {});
    log_info("an event");
  });
  EXPECT_TRUE(lines.back().ends_with("an event"));
}

TEST(Log, AccountsForEveryLineThatItSuppresses) {
  const std::uint64_t before = suppressed_log_lines();
  const std::vector lines = logged_lines({.lines_per_second = 5}, [] {
    for (int line = 0; line < 1000; ++line) log_info("chatter");
    log_error("trouble");
  });
  int written = 0;
  int reported = 0;
  for (const std::string& line : lines) {
    written += line.ends_with("chatter");
    const std::size_t at = line.find("suppressed ");
    if (at != std::string::npos) reported += std::stoi(line.substr(at + 11));
  }
  EXPECT_LT(written, 500);
  EXPECT_EQ(written + reported, 1000);
  EXPECT_EQ(suppressed_log_lines() - before, reported);
  EXPECT_TRUE(lines.back().ends_with("trouble"));
}

TEST(Log, WaitsForNeitherAStalledNorAClosedPipe) {
  for (const bool reader_closes : {false, true}) {
    int ends[2];
    ASSERT_EQ(pipe(ends), 0);
    if (reader_closes) close(ends[0]);
    const std::uint64_t before = suppressed_log_lines();
    {
      const Logging logging{{.lines_per_second = 1000000}, ends[1]};
      for (int line = 0; line < 5000; ++line) log_info("{:200}", line);
    }
    EXPECT_TRUE(reader_closes || suppressed_log_lines() > before);
    close(ends[1]);
    if (!reader_closes) close(ends[0]);
  }
}

}  // namespace
}  // namespace sidestep::server
