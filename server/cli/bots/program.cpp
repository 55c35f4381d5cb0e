#include "server/cli/bots/program.hpp"

#include "config/files/read_text.hpp"
#include "script/sandbox/library.hpp"
#include "server/cli/bots/arguments.hpp"
#include "server/cli/bots/load_bot_script.hpp"
#include "server/core/this_thread.hpp"
#include "sim/core/utf8.hpp"

namespace sidestep::cli::bots {
namespace {

constexpr std::int64_t kSharedMemoryBytes = 64 << 20;
constexpr std::int64_t kMemoryBytesForEachBot = 128 << 10;
constexpr std::size_t kMostCounts = 256;
constexpr std::size_t kLongestCountName = 64;
constexpr std::size_t kMostWarnings = 16;
constexpr std::size_t kLongestPrintedLine = 2000;

double cpu_seconds_of_thread() { return server::to_seconds(server::thread_cpu_time()); }

bool is_control(unsigned char byte) { return byte < ' ' || byte == 0x7f; }

/// Players' text may be in it, which must not start a line or steer a terminal.
std::string as_one_line(std::string text) {
  std::ranges::replace_if(text, is_control, ' ');
  return text;
}

/// The address of each is the registry's key for that handler.
const void* key_of(Handler handler) { return &kHandlerNames[static_cast<std::size_t>(handler)]; }

}  // namespace

std::unique_ptr<client::BotScript> load_bot_script(const std::string& file,
                                                   const client::LoadOptions& options) {
  return std::make_unique<Program>(file, options);
}

Program::Program(const std::string& file, const client::LoadOptions& options)
    : Sandbox{{.memory_bytes = kSharedMemoryBytes + kMemoryBytesForEachBot * options.count},
              cpu_seconds_of_thread},
      options_{options},
      source_{server::read_script(file)},
      folder_{config::folder_of(file)},
      random_{static_cast<std::uint64_t>(options.seed)} {
  std::optional<script::Failure> failure;
  if (auto raised = run([&](lua_State* lua) { failure = load(lua); })) {
    failure = std::move(raised);
    loader_.add_hint(*failure);
  }
  if (failure) throw server::error_in_script(source_.file, *failure);
}

std::optional<script::Failure> Program::load(lua_State* lua) {
  open_classes(lua);
  lua_register(lua, "print", print);
  lua_getglobal(lua, "math");
  script::lua::set_function(lua, "random", draw_random);
  lua_settop(lua, 0);
  const std::string file = source_.file.string();
  loader_.run(lua, file.substr(config::folder_of(file).size()), source_.text);
  return read_handlers(lua);
}

std::optional<script::Failure> Program::read_handlers(lua_State* lua) {
  if (!lua_istable(lua, 1)) {
    raise(lua, "a bot script must return a table of handlers, such as { on_tick = ... }");
  }
  const lua_Integer count = script::lua::push_ordered_keys(lua, 1);
  for (lua_Integer at = 1; at <= count; ++at, lua_settop(lua, 2)) {
    lua_rawgeti(lua, 2, at);
    const std::string name{script::lua::push_as_text(lua, 3)};
    const std::size_t place = script::lua::place_in(kHandlerNames, name);
    const bool is_known = place < kHandlerNames.size();
    if (!is_known || lua_getfield(lua, 1, name.c_str()) != LUA_TFUNCTION) {
      script::Failure failure = loader_.sources().locate(name, lua_topointer(lua, 1));
      failure.problem = is_known ? concat({name, " must be a function"})
                                 : no_such_name("bot handler", name, kHandlerNames);
      return failure;
    }
    lua_rawsetp(lua, LUA_REGISTRYINDEX, key_of(static_cast<Handler>(place)));
    handlers_.set(place);
  }
  return std::nullopt;
}

script::Failure Program::place_of(Handler handler) const {
  return loader_.sources().locate(kHandlerNames[static_cast<std::size_t>(handler)], nullptr);
}

std::unique_ptr<client::Pilot> Program::new_pilot(int number) {
  const std::uint64_t seed = sim::scramble(sim::scramble(options_.seed) + number);
  auto pilot = std::make_unique<LuaPilot>(*this, number, ++pilots_made_, seed);
  pilots_[pilots_made_] = pilot.get();
  return pilot;
}

LuaPilot& Program::pilot(lua_State* lua, std::int64_t serial) const {
  const auto found = pilots_.find(serial);
  if (found == pilots_.end()) raise(lua, "this belongs to a bot that has gone");
  return *found->second;
}

void Program::call(LuaPilot& pilot, Handler handler, script::lua::StackWork push_arguments,
                   script::lua::StackWork read_result) {
  if (!has(handler) || !results_.error.empty()) return;
  running_ = &pilot;
  refill();
  std::optional<script::Failure> failure = run([&](lua_State* lua) {
    lua_rawgetp(lua, LUA_REGISTRYINDEX, key_of(handler));
    push_bot(lua, pilot);
    push_arguments(lua);
    lua_call(lua, lua_gettop(lua) - 1, 1);
    read_result(lua);
  });
  running_ = nullptr;
  if (!failure) return;
  script::Failure told = failure->line > 0 ? *failure : place_of(handler);
  told.problem = concat({"in ", kHandlerNames[static_cast<std::size_t>(handler)], " of bot ",
                         pilot.number, ": ", failure->problem});
  if (failure->traceback.find(" < ") != std::string::npos) {
    told.problem += concat({" (traceback: ", failure->traceback, ")"});
  }
  results_.error = as_one_line(server::error_in_script(source_.file, told).what());
}

void Program::count(lua_State* lua, std::string_view name, int amount) {
  // `--require` could name no other.
  const auto is_barred = [](char byte) {
    return is_control(byte) || byte == ' ' || byte == '<' || byte == '>';
  };
  if (name.empty() || name.size() > kLongestCountName || !sim::is_utf8(name) ||
      std::ranges::any_of(name, is_barred)) {
    raise(lua, {"a count's name must be 1 to ", kLongestCountName,
                " bytes of UTF-8, with no space, '<' or '>'"});
  }
  std::string key{name};
  if (results_.counts.size() == kMostCounts && !results_.counts.contains(key)) {
    raise(lua, {"a script may keep at most ", kMostCounts, " counts"});
  }
  results_.counts[std::move(key)] += amount;
}

void Program::warn_once(const std::string& key, std::string_view warning) {
  if (warned_.size() < kMostWarnings && warned_.insert(key).second) {
    options_.progress(as_one_line(concat({"warning: ", warning})));
  }
}

int Program::print(lua_State* lua) {
  Program& program = of(lua);
  std::string line = program.running_ ? concat({"bot ", program.running_->number, ":"}) : "script:";
  for (int index = 1; index <= lua_gettop(lua) && line.size() < kLongestPrintedLine; ++index) {
    line += ' ';
    line += script::lua::push_as_text(lua, index).substr(0, kLongestPrintedLine - line.size());
    lua_pop(lua, 1);
  }
  program.charge(100 + 4 * std::ssize(line));
  program.options_.progress(as_one_line(std::move(line)));
  return 0;
}

int Program::draw_random(lua_State* lua) {
  Program& program = of(lua);
  sim::Random& random = program.running_ ? program.running_->random : program.random_;
  const int arguments = lua_gettop(lua);
  if (arguments > 2) raise(lua, "wrong number of arguments to 'random'");
  if (arguments == 0) {
    lua_pushnumber(lua, static_cast<double>(random.next() >> 11) * 0x1p-53);
    return 1;
  }
  const int low = arguments == 2 ? count_at(lua, 1, INT32_MIN, INT32_MAX) : 1;
  return push_all(lua, random.between(low, count_at(lua, arguments, low, INT32_MAX)));
}

}  // namespace sidestep::cli::bots
