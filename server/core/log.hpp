#pragma once

#include <fmt/core.h>

#include "config/settings/settings.hpp"

namespace sidestep::server {

/// While one of these lives, lines go to `descriptor` from a thread of their own, so that no caller
/// waits for a slow reader. With none, they are dropped. Make one, before any thread that logs.
class Logging {
 public:
  explicit Logging(const config::LogSettings& settings, int descriptor = 2);
  /// Writes what is still queued, unless the reader has stalled.
  ~Logging();
  Logging(const Logging&) = delete;
  Logging& operator=(const Logging&) = delete;
};

/// While one of these lives, its thread's lines do not count towards `log.lines_per_second`. It is
/// for the start, which says much at once, and all of it once only.
struct UnlimitedLogging {
  UnlimitedLogging();
  ~UnlimitedLogging();
};

/// What scripts print is shown as kInfo, but counted apart.
enum class LogLevel { kDebug, kInfo, kWarning, kError, kPrinted };

/// Any thread may log. The whole message is escaped, so players' text can be passed as it is.
void log_line(LogLevel level, fmt::string_view format, fmt::format_args arguments);

template <class... Args>
void log_debug(fmt::format_string<Args...> format, Args&&... arguments) {
  log_line(LogLevel::kDebug, format, fmt::make_format_args(arguments...));
}

template <class... Args>
void log_info(fmt::format_string<Args...> format, Args&&... arguments) {
  log_line(LogLevel::kInfo, format, fmt::make_format_args(arguments...));
}

template <class... Args>
void log_warning(fmt::format_string<Args...> format, Args&&... arguments) {
  log_line(LogLevel::kWarning, format, fmt::make_format_args(arguments...));
}

template <class... Args>
void log_error(fmt::format_string<Args...> format, Args&&... arguments) {
  log_line(LogLevel::kError, format, fmt::make_format_args(arguments...));
}

/// Writes a line as it is, past the log's level, rate and length, and never inside another line. It
/// waits for a slow reader. False if the reader has gone or stalled, so that the line is lost.
bool log_whole(std::string_view line);

/// Lines lost since the process started, to `log.lines_per_second` or to a slow reader.
std::uint64_t suppressed_log_lines();

}  // namespace sidestep::server
