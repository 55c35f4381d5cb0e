#pragma once

#include <cstddef>
#include <string>

namespace sidestep::script {

enum class Fault {
  kError,         ///< Whatever Lua or the API raised.
  kInstructions,  ///< limits.script_instructions, or limits.script_instructions_per_tick.
  kMemory,        ///< limits.script_memory_bytes.
  kTime,          ///< limits.script_seconds.
  kState,         ///< It assigned to a local from outside any handler.
};
inline constexpr std::size_t kFaultCount = 5;

struct Failure {
  Fault fault = Fault::kError;
  int line = 0;  ///< 0 if there is none to name.
  std::string problem;
  std::string traceback;  ///< On one line, innermost call first. It may be empty.
  std::string module;  ///< The file that `line` is in, from the script's folder. Empty: the script.
  int column = 0;      ///< Only data files have them.
};

}  // namespace sidestep::script
