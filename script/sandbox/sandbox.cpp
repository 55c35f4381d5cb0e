#include "script/sandbox/sandbox.hpp"

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "script/sandbox/frozen.hpp"
#include "script/sandbox/library.hpp"

namespace sidestep::script::lua {
namespace {

constexpr int kInstructionsPerHook = 100;
constexpr int kInstructionsPerTiming = 2000;
// Comparing strings is one instruction, and takes up to 3 ns a byte. While a large one exists the
// clock is read at every hook, and while a huge one does there are more hooks.
constexpr std::size_t kLargeStringBytes = 32 << 10;
constexpr std::size_t kHugeStringBytes = 512 << 10;
constexpr int kInstructionsPerCloseHook = 10;
static_assert(kInstructionsPerHook % kInstructionsPerCloseHook == 0);
constexpr std::uint64_t kSerialOfLargeString = 0;
constexpr int kCostOfRun = 10;
constexpr int kCostOfError = 200;
constexpr int kMostFramesShown = 12;
constexpr std::size_t kMostMessageBytes = 1000;
// Short strings are shared, so whether one is allocated depends on when garbage was last collected.
constexpr std::size_t kUnsharedStringBytes = 128;

}  // namespace

Sandbox::Sandbox(const Limits& limits, double (&cpu_seconds)())
    : limits_{limits}, cpu_seconds_{cpu_seconds} {
  lua_ = lua_newstate(allocate, this);
  if (lua_ == nullptr) return;
  *static_cast<Sandbox**>(lua_getextraspace(lua_)) = this;
  refill();
  if (run(&open_library)) lua_close(std::exchange(lua_, nullptr));
}

Sandbox::~Sandbox() {
  if (lua_ != nullptr) lua_close(lua_);
}

// The limit proper is on what is still in use, and `check_budgets` enforces it, at points that are
// the same in every process. This is the ceiling for garbage and for single huge requests.
void* Sandbox::allocate(void* self, void* block, std::size_t old_size, std::size_t new_size) {
  Sandbox& sandbox = *static_cast<Sandbox*>(self);
  // For a new block, Lua passes the object's type in place of a size.
  const bool is_string = block == nullptr && old_size == LUA_TSTRING;
  const std::int64_t growth = static_cast<std::int64_t>(new_size) -
                              (block == nullptr ? 0 : static_cast<std::int64_t>(old_size));
  std::uint64_t* serial = block == nullptr ? nullptr : static_cast<std::uint64_t*>(block) - 1;
  if (new_size == 0) {
    if (serial != nullptr && old_size >= kLargeStringBytes && *serial == kSerialOfLargeString) {
      --sandbox.large_strings_;
      if (old_size >= kHugeStringBytes) --sandbox.huge_strings_;
    }
    std::free(serial);
    sandbox.used_bytes_ += growth;
    return nullptr;
  }
  if (growth > 2 * sandbox.limits_.memory_bytes - sandbox.used_bytes_ && growth > 0) {
    // Lua calls no message handler for this error. Its stack is sure to be whole only here.
    if (is_string && sandbox.depth_ > 0 && !sandbox.stopped()) {
      sandbox.failure_ = sandbox.locate("");
    }
    return nullptr;
  }
  auto* grown = static_cast<std::uint64_t*>(std::realloc(serial, new_size + sizeof *serial));
  if (grown == nullptr) return nullptr;
  if (block == nullptr) *grown = ++sandbox.blocks_made_;
  if (is_string && new_size >= kUnsharedStringBytes) sandbox.left_ -= cost_of_bytes(new_size / 4);
  if (is_string && new_size >= kLargeStringBytes) {
    *grown = kSerialOfLargeString;
    sandbox.add_large_string(new_size);
  }
  sandbox.used_bytes_ += growth;
  return grown + 1;
}

void Sandbox::add_large_string(std::size_t bytes) {
  ++large_strings_;
  if (bytes < kHugeStringBytes) return;
  ++huge_strings_;
  // Setting the hook restarts its count. So that is done once in a tick, and whether or not there
  // is such a string among the garbage, which differs from process to process.
  if (!std::exchange(made_huge_string_, true) && !stopped_) set_hook();
}

std::uint64_t Sandbox::serial_of(const void* object) {
  return *(static_cast<const std::uint64_t*>(object) - 1);
}

// Nothing can act on an assignment without a call, a return or a new line coming first. Those hooks
// are slow, so only a script that has such an assignment gets them.
void Sandbox::set_hook() {
  const int watching = watched_upvalues_ > 0 ? LUA_MASKCALL | LUA_MASKRET | LUA_MASKLINE : 0;
  until_counted_ = kInstructionsPerHook;
  lua_sethook(lua_, on_hook, LUA_MASKCOUNT | watching,
              huge_strings_ > 0 ? kInstructionsPerCloseHook : kInstructionsPerHook);
}

void Sandbox::on_hook(lua_State* lua, lua_Debug* frame) {
  Sandbox& sandbox = of(lua);
  if (frame->event != LUA_HOOKCOUNT) return sandbox.check_upvalues(*frame);
  // The budgets are looked at in the same places, however many hooks there are.
  sandbox.until_counted_ -= lua_gethookcount(lua);
  if (sandbox.until_counted_ > 0 && !sandbox.stopped()) return sandbox.check_clock();
  sandbox.until_counted_ = kInstructionsPerHook;
  sandbox.left_ -= kInstructionsPerHook;
  sandbox.check_budgets();
}

void Sandbox::check_upvalues(lua_Debug& event) {
  left_ -= watched_upvalues_ / 4;
  if (std::optional<std::string> name = restore_upvalues(lua_)) {
    changed_upvalue_ = std::move(*name);
    failure_ = Failure{.line = line_, .module = chunks_.module_of(chunk_)};
    halt(Fault::kState);
    stop(Fault::kState);
  }
  if (event.event == LUA_HOOKLINE) note_line(event, "S");
  lua_Debug caller;
  if (event.event == LUA_HOOKRET && lua_getstack(lua_, 1, &caller) != 0) note_line(caller, "Sl");
}

void Sandbox::note_line(lua_Debug& frame, const char* what) {
  lua_getinfo(lua_, what, &frame);
  line_ = frame.currentline;
  chunk_ = frame.source + 1;  // After its "=". Lua keeps it as long as any function of the chunk.
}

void Sandbox::check_memory() {
  if (used_bytes_ <= limits_.memory_bytes) return;
  lua_gc(lua_, LUA_GCCOLLECT);
  if (used_bytes_ > limits_.memory_bytes) stop(Fault::kMemory);
}

void Sandbox::check_budgets() {
  if (stopped_) stop(*stopped_);
  check_memory();
  if (left_ < 0) stop(Fault::kInstructions);
  next_check_ = std::max<std::int64_t>(left_ - kInstructionsPerHook, 0);

  const std::int64_t tick_left = tick_left_ - (granted_ - left_);
  if (tick_left > next_timing_ && large_strings_ == 0) return;
  next_timing_ = tick_left - kInstructionsPerTiming;
  check_clock();
}

void Sandbox::check_clock() {
  const double now = cpu_seconds_();
  if (!first_timing_seconds_) first_timing_seconds_ = now;
  if (now - *first_timing_seconds_ > limits_.seconds) stop(Fault::kTime);
}

// With a hook on every instruction, not even a __close handler gets to run one.
void Sandbox::halt(Fault fault) {
  if (stopped_) return;
  stopped_ = fault;
  lua_sethook(lua_, on_hook, LUA_MASKCOUNT, 1);
}

void Sandbox::stop(Fault fault) {
  if (!stopped_) failure_ = locate("");
  halt(fault);
  lua_pushnil(lua_);
  lua_error(lua_);
  std::abort();
}

void Sandbox::abandon(Failure failure) {
  const Failure here = locate("");
  failure.traceback = here.traceback;
  if (failure.module.empty()) {
    failure.line = here.line;
    failure.module = here.module;
  }
  failure_ = std::move(failure);
  halt(Fault::kError);
  stop(Fault::kError);
}

void Sandbox::pass_on_stop(int status) {
  if (status == LUA_ERRMEM) halt(Fault::kMemory);
  if (stopped_) stop(*stopped_);
  if (status != LUA_OK) charge(kCostOfError);
}

void Sandbox::refill() {
  tick_left_ = limits_.instructions_per_tick;
  next_timing_ = tick_left_ - kInstructionsPerTiming;
  first_timing_seconds_.reset();
  out_of_time_ = made_huge_string_ = false;
  set_hook();
}

std::optional<Failure> Sandbox::run(StackWork body) {
  if (lua_ == nullptr) return {{Fault::kMemory, 0, describe(Fault::kMemory)}};
  if (depth_ == 0) {
    granted_ = left_ = std::min(limits_.instructions, tick_left_);
    next_check_ = std::max<std::int64_t>(left_ - kInstructionsPerHook, 0);
    if (tick_is_spent()) {
      const Fault fault = out_of_time_ ? Fault::kTime : Fault::kInstructions;
      return {{fault, 0, describe(fault)}};
    }
  }
  if (lua_checkstack(lua_, 8) == 0) return {{Fault::kError, 0, "stack overflow"}};
  const int top = lua_gettop(lua_);
  lua_pushcfunction(lua_, note_failure);
  lua_pushcfunction(lua_, [](lua_State* lua) {
    const StackWork& given = *static_cast<StackWork*>(lua_touserdata(lua, 1));
    lua_settop(lua, 0);
    given(lua);
    return 0;
  });
  lua_pushlightuserdata(lua_, &body);
  ++depth_;
  const int status = lua_pcall(lua_, 1, 0, top + 1);
  --depth_;
  lua_settop(lua_, top);

  left_ -= status == LUA_OK ? kCostOfRun : kCostOfError;
  std::optional<Failure> failure;
  if (status != LUA_OK || stopped_) failure = take_failure(status);
  if (depth_ > 0) return failure;
  const std::int64_t spent = granted_ - std::max<std::int64_t>(left_, 0);
  out_of_time_ = stopped_ == Fault::kTime;
  tick_left_ = out_of_time_ ? 0 : tick_left_ - spent;
  failure_.reset();
  if (std::exchange(stopped_, std::nullopt)) {
    // A budget may have run out between an assignment and the hook that would have refused it.
    if (watched_upvalues_ > 0) restore_upvalues(lua_);
    set_hook();
  }
  return failure;
}

Failure Sandbox::take_failure(int status) {
  if (status == LUA_ERRMEM) halt(Fault::kMemory);
  Failure failure = failure_.value_or(Failure{.problem = "C stack overflow"});
  if (stopped_) {
    failure.fault = *stopped_;
    if (failure.fault != Fault::kError) failure.problem = describe(*stopped_);
  } else {
    failure_.reset();
  }
  return failure;
}

int Sandbox::note_failure(lua_State* lua) {
  Sandbox& sandbox = of(lua);
  if (sandbox.stopped()) return 1;
  sandbox.failure_ = sandbox.locate(lua_isstring(lua, 1) != 0
                                        ? text_at(lua, 1).substr(0, kMostMessageBytes)
                                        : concat({"a ", luaL_typename(lua, 1), " was raised"}));
  return 1;
}

std::string Sandbox::describe(Fault fault) const {
  const auto past = [](std::string_view limit, Piece value) {
    return concat({"the script went past limits.script_", limit, " (", value, ")"});
  };
  if (fault == Fault::kState) {
    return concat(
        {"cannot set '", changed_upvalue_,
         "': locals from outside any handler are frozen; use room.data for what must last"});
  }
  if (fault == Fault::kMemory) return past("memory_bytes", limits_.memory_bytes);
  if (fault == Fault::kTime) {
    char digits[32];
    std::snprintf(digits, sizeof digits, "%g", limits_.seconds);
    return past("seconds", digits);
  }
  return granted_ < limits_.instructions
             ? past("instructions_per_tick", limits_.instructions_per_tick)
             : past("instructions", limits_.instructions);
}

// Allocates nothing in Lua, which may have no memory left.
Failure Sandbox::locate(std::string_view message) const {
  Failure failure;
  if (const std::string_view chunk = chunks_.name_before(message); !chunk.empty()) {
    const std::string_view rest = message.substr(chunk.size() + 1);
    const char* end = std::from_chars(rest.data(), rest.data() + rest.size(), failure.line).ptr;
    if (failure.line > 0) {
      failure.module = chunks_.module_of(chunk);
      message = rest.substr(std::min<std::size_t>(end - rest.data() + 2, rest.size()));
    }
  }
  failure.problem = message;
  lua_Debug frame;
  for (int level = 0, shown = 0; lua_getstack(lua_, level, &frame) != 0; ++level) {
    lua_getinfo(lua_, "Sln", &frame);
    if (frame.currentline <= 0) continue;
    if (failure.line <= 0) {
      failure.line = frame.currentline;
      failure.module = module_of(frame);
    }
    if (shown > 0) failure.traceback += " < ";
    if (shown++ == kMostFramesShown) {
      failure.traceback += "...";
      break;
    }
    failure.traceback += concat({chunks_.file_of(frame.short_src), ":", frame.currentline});
    if (frame.name != nullptr) failure.traceback += concat({" in ", frame.name});
  }
  return failure;
}

void Sandbox::compile(std::string_view source, std::string_view file_name) {
  const std::string chunk = concat({"=", chunks_.add(file_name)});
  if (source.starts_with("#!")) source.remove_prefix(std::min(source.find('\n'), source.size()));
  const int status = luaL_loadbufferx(lua_, source.data(), source.size(), chunk.c_str(), "t");
  pass_on_stop(status);
  if (status != LUA_OK) lua_error(lua_);
}

}  // namespace sidestep::script::lua
