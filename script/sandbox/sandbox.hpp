#pragma once

#include <optional>

#include "script/fault.hpp"
#include "script/limits.hpp"
#include "script/sandbox/chunk_names.hpp"
#include "script/sandbox/errors.hpp"
#include "script/sandbox/proxy.hpp"

namespace sidestep::script::lua {

/// What reading or copying this many bytes costs, in instructions.
constexpr std::int64_t cost_of_bytes(std::uint64_t bytes) {
  return static_cast<std::int64_t>(bytes / 16);
}

/// A lambda as an argument, so that the function which takes it need not be a template. It only
/// refers to the lambda, and so is not to be stored.
template <class... Arguments>
class Callback {
 public:
  template <class Function>
  Callback(const Function& function)
      : function_{static_cast<const void*>(&function)},
        call_{[](const void* erased, Arguments... arguments) {
          (*static_cast<const Function*>(erased))(arguments...);
        }} {}

  void operator()(Arguments... arguments) const { call_(function_, arguments...); }

 private:
  const void* function_;
  void (*call_)(const void*, Arguments...);
};

/// Something to do with the stack.
using StackWork = Callback<lua_State*>;

/// A Lua state that reaches nothing outside itself, runs the same in every process, and stops at
/// its budgets. Lua's errors are C++ exceptions, so destructors run.
class Sandbox {
 public:
  /// If there is not the memory for a state, every run fails. `cpu_seconds` is as in `Services`.
  Sandbox(const Limits& limits, double (&cpu_seconds)());
  ~Sandbox();
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;

  static Sandbox& of(lua_State* lua) { return **static_cast<Sandbox**>(lua_getextraspace(lua)); }

  /// Runs `body` on an empty stack, and catches its errors. All use of the state goes
  /// through here. Runs may nest, and then share the budget of the outermost.
  std::optional<Failure> run(StackWork body);

  /// Within a run: pushes the function that the source text compiles to. The first file is the
  /// script, and any other is a module.
  void compile(std::string_view source, std::string_view file_name);
  /// As `Failure::module`, for a function of which `lua_getinfo` has given "S".
  [[nodiscard]] std::string module_of(const lua_Debug& function) const {
    return chunks_.module_of(function.short_src);
  }

  /// Within a run: counts work done in C++ as so many instructions.
  void charge(std::int64_t instructions) {
    left_ -= instructions;
    if (left_ < next_check_) check_budgets();
  }

  /// Ends the outermost run, whatever tries to catch the error.
  [[noreturn]] void stop(Fault fault);
  /// The same for an error. If it names no module, its place is the line that is running.
  [[noreturn]] void abandon(Failure failure);
  /// Within a run: stops it if the state is past its limit on memory.
  void check_memory();
  [[nodiscard]] bool is_running() const { return depth_ > 0; }
  [[nodiscard]] bool stopped() const { return stopped_.has_value(); }
  /// For whoever has caught an error with this status: raises it again if a budget caused it.
  void pass_on_stop(int status);

  /// Between runs: starts a new tick's budget. Nothing of the last tick's counting is left.
  void refill();
  /// Between runs: takes work that was done for the script out of the tick's budget.
  void spend(std::int64_t instructions) { tick_left_ -= instructions; }
  [[nodiscard]] std::int64_t tick_left() const { return tick_left_; }
  /// Between runs: whether every run would fail until then.
  [[nodiscard]] bool tick_is_spent() const { return tick_left_ <= 0; }

  /// For `freeze_script`: a change to one of its upvalues stops the run before anything else can
  /// see it.
  void watch_upvalues(int count) {
    watched_upvalues_ = count;
    set_hook();
  }

  [[nodiscard]] const Limits& limits() const { return limits_; }
  [[nodiscard]] ProxyTargets& proxy_targets() { return proxy_targets_; }

  /// Rises with each table or closure made, and so orders them without their addresses.
  static std::uint64_t serial_of(const void* object);
  [[nodiscard]] std::uint64_t next_serial() const { return blocks_made_ + 1; }

 private:
  static void* allocate(void* self, void* block, std::size_t old_size, std::size_t new_size);
  static void on_hook(lua_State* lua, lua_Debug* frame);
  static int note_failure(lua_State* lua);

  Failure take_failure(int status);
  void add_large_string(std::size_t bytes);
  void set_hook();
  void check_budgets();
  void check_clock();
  void check_upvalues(lua_Debug& event);
  void note_line(lua_Debug& frame, const char* what);
  void halt(Fault fault);
  [[nodiscard]] std::string describe(Fault fault) const;
  [[nodiscard]] Failure locate(std::string_view message) const;

  Limits limits_;
  double (*cpu_seconds_)();
  std::int64_t used_bytes_ = 0;
  std::uint64_t blocks_made_ = 0;
  int large_strings_ = 0;          ///< With garbage, so nothing but the clock may depend on it.
  int huge_strings_ = 0;           ///< Of those.
  bool made_huge_string_ = false;  ///< In this tick.
  int until_counted_ = 0;          ///< Instructions, as of the last hook.
  int depth_ = 0;
  std::int64_t tick_left_ = 0;
  bool out_of_time_ = false;     ///< In this tick.
  std::int64_t granted_ = 0;     ///< To the outermost run.
  std::int64_t left_ = 0;        ///< Of those.
  std::int64_t next_check_ = 0;  ///< The value of `left_` below which the budgets are looked at.
  std::int64_t next_timing_ = 0;
  std::optional<double> first_timing_seconds_;
  std::optional<Fault> stopped_;
  std::optional<Failure> failure_;  ///< Made while the failed calls were still on the stack.
  ChunkNames chunks_;
  int watched_upvalues_ = 0;
  int line_ = 0;            ///< The one that is running. Known only while upvalues are watched.
  const char* chunk_ = "";  ///< The name of the one that it is in.
  std::string changed_upvalue_;
  ProxyTargets proxy_targets_;
  lua_State* lua_ = nullptr;
};

inline void charge(lua_State* lua, std::int64_t cost) { Sandbox::of(lua).charge(cost); }

inline std::string_view text_at(lua_State* lua, int index) {
  std::size_t size = 0;
  const char* text = lua_tolstring(lua, index, &size);
  if (text == nullptr) reject_type(lua, index, "string");
  return {text, size};
}

inline void push(lua_State* lua, std::string_view text) {
  lua_pushlstring(lua, text.data(), text.size());
}

template <std::integral Whole>
void push(lua_State* lua, Whole value) {
  if constexpr (std::same_as<Whole, bool>) {
    lua_pushboolean(lua, value ? 1 : 0);
  } else {
    lua_pushinteger(lua, static_cast<lua_Integer>(value));
  }
}

/// In the table on top of the stack.
inline void set_function(lua_State* lua, const char* name, lua_CFunction function) {
  lua_pushcfunction(lua, function);
  lua_setfield(lua, -2, name);
}

/// The same, but what was there becomes the wrapper's upvalue.
inline void wrap_function(lua_State* lua, const char* name, lua_CFunction wrapper) {
  lua_getfield(lua, -1, name);
  lua_pushcclosure(lua, wrapper, 1);
  lua_setfield(lua, -2, name);
}

}  // namespace sidestep::script::lua
