#include "server/core/log.hpp"

#include <poll.h>
#include <spdlog/async.h>
#include <spdlog/details/null_mutex.h>
#include <spdlog/sinks/base_sink.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <chrono>
#include <climits>
#include <csignal>
#include <mutex>
#include <utility>

#include "config/files/unicode.hpp"

namespace sidestep::server {
namespace {

constexpr int kQueuedLogLines = 1024;
constexpr std::size_t kLogMessageBytes = 2000;
constexpr int kSecondsToStall = 5;
constexpr std::array kSpdlogLevels = {spdlog::level::debug, spdlog::level::info,
                                      spdlog::level::warn, spdlog::level::err, spdlog::level::info};

/// spdlog's own stderr sink would hang the program's exit on a reader that has stopped.
class DescriptorSink final : public spdlog::sinks::base_sink<spdlog::details::null_mutex> {
 public:
  explicit DescriptorSink(int descriptor) : descriptor_{descriptor} {}

  std::atomic<int> waiting_lines = 0;
  std::atomic<bool> stopping = false;

  bool write_whole(std::string_view text) {
    // Once the reader has stalled, nobody waits for it again until it has taken a line.
    const int seconds = stalled_ ? 0 : kSecondsToStall;
    const std::unique_lock lock{writing_,
                                std::chrono::system_clock::now() + std::chrono::seconds{seconds}};
    const bool written =
        lock && write_all(text, [seconds](int waited) { return waited < seconds; });
    stalled_ = !written;
    return written;
  }

 private:
  void sink_it_(const spdlog::details::log_msg& message) override {
    spdlog::memory_buf_t line;
    formatter_->format(message, line);
    if (const std::lock_guard lock{writing_}; !abandoned_) {
      write_all({line.data(), line.size()}, [this](int waited) {
        abandoned_ = stopping && waited > 0;
        return !abandoned_;
      });
    }
    --waiting_lines;
  }

  void flush_() override {}

  /// `goes_on` is asked before each second of waiting, and told how many there have been.
  template <class GoesOn>
  bool write_all(std::string_view rest, const GoesOn& goes_on) const {
    while (!rest.empty()) {
      pollfd ready{descriptor_, POLLOUT, 0};
      for (int waited = 0; poll(&ready, 1, 0) == 0; ++waited) {
        if (!goes_on(waited)) return false;
        poll(&ready, 1, 1000);
      }
      // A writable pipe takes this much without blocking.
      const ssize_t sent = write(descriptor_, rest.data(), std::min<size_t>(rest.size(), PIPE_BUF));
      if (sent < 0 && errno != EINTR && errno != EAGAIN) return false;
      if (sent > 0) rest.remove_prefix(sent);
    }
    return true;
  }

  int descriptor_;
  std::timed_mutex writing_;
  bool abandoned_ = false;
  std::atomic<bool> stalled_ = false;
};

/// So that a closed pipe fails the write and does not end the process.
void block_broken_pipe_signal() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

std::atomic<std::uint64_t> total_suppressed_lines = 0;
thread_local bool unlimited_logging = false;

class LogWriter {
 public:
  LogWriter(const config::LogSettings& settings, int descriptor)
      : json_{settings.format == config::LogFormat::kJson},
        lines_per_second_{settings.lines_per_second},
        sink_{std::make_shared<DescriptorSink>(descriptor)},
        thread_{std::make_shared<spdlog::details::thread_pool>(2 * kQueuedLogLines, 1,
                                                               block_broken_pipe_signal)},
        logger_{std::make_shared<spdlog::async_logger>(
            "sidestep", sink_, thread_, spdlog::async_overflow_policy::overrun_oldest)} {
    logger_->set_level(spdlog::level::from_str(settings.level));
    logger_->set_pattern(json_ ? R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l","message":%v})"
                               : "%Y-%m-%dT%H:%M:%S.%eZ %-7l %v",
                         spdlog::pattern_time_type::utc);
  }

  ~LogWriter() {
    report_suppressed(unreported_);
    sink_->stopping = true;
    // Joined first, so that the logger is freed here and not inside spdlog, where TSan is blind.
    thread_.reset();
  }

  void log(LogLevel level, fmt::string_view format, fmt::format_args arguments) {
    const auto index = static_cast<std::size_t>(level);
    if (!logger_->should_log(kSpdlogLevels[index])) return;
    std::unique_lock lock{mutex_};
    if (!admit(quotas_[index])) {
      ++unreported_;
      ++total_suppressed_lines;
      return;
    }
    const std::uint64_t suppressed = std::exchange(unreported_, 0);
    lock.unlock();
    report_suppressed(suppressed);
    enqueue(kSpdlogLevels[index], fmt::vformat(format, arguments));
  }

  bool log_whole(std::string_view line) { return sink_->write_whole(std::string{line} + '\n'); }

 private:
  /// Each level has its own, so that a flood of chatter cannot hide an error.
  struct LineQuota {
    std::chrono::steady_clock::time_point renews_at;
    int lines = 0;
  };

  bool admit(LineQuota& quota) {
    if (sink_->waiting_lines >= kQueuedLogLines) return false;
    if (unlimited_logging) return true;
    const auto now = std::chrono::steady_clock::now();
    if (now >= quota.renews_at) quota = {now + std::chrono::seconds{1}, lines_per_second_};
    if (quota.lines == 0) return false;
    --quota.lines;
    return true;
  }

  void report_suppressed(std::uint64_t lines) {
    if (lines == 0) return;
    enqueue(std::max(spdlog::level::warn, logger_->level()),
            fmt::format("suppressed {} log lines: over log.lines_per_second, or the reader is slow",
                        lines));
  }

  void enqueue(spdlog::level::level_enum level, std::string message) {
    if (message.size() > kLogMessageBytes) message.replace(kLogMessageBytes, message.npos, "...");
    const std::string escaped =
        json_ ? config::json_quoted(message) : config::escape_for_terminal(message);
    ++sink_->waiting_lines;
    logger_->log(level, spdlog::string_view_t{escaped});
  }

  bool json_;
  int lines_per_second_;
  std::shared_ptr<DescriptorSink> sink_;
  std::shared_ptr<spdlog::details::thread_pool> thread_;
  std::shared_ptr<spdlog::async_logger> logger_;
  std::mutex mutex_;  // Guards what follows. It is never held while writing.
  std::array<LineQuota, kSpdlogLevels.size()> quotas_;
  std::uint64_t unreported_ = 0;
};

std::unique_ptr<LogWriter> log_writer;

}  // namespace

Logging::Logging(const config::LogSettings& settings, int descriptor) {
  log_writer = std::make_unique<LogWriter>(settings, descriptor);
}

Logging::~Logging() { log_writer.reset(); }

UnlimitedLogging::UnlimitedLogging() { unlimited_logging = true; }
UnlimitedLogging::~UnlimitedLogging() { unlimited_logging = false; }

void log_line(LogLevel level, fmt::string_view format, fmt::format_args arguments) {
  if (log_writer) log_writer->log(level, format, arguments);
}

bool log_whole(std::string_view line) { return log_writer && log_writer->log_whole(line); }

std::uint64_t suppressed_log_lines() { return total_suppressed_lines; }

}  // namespace sidestep::server
