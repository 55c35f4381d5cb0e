#include "script/loader.hpp"

#include <algorithm>

#include "script/api/values.hpp"
#include "script/sandbox/frozen.hpp"
#include "sim/core/utf8.hpp"

namespace sidestep::script::lua {
namespace {

constexpr std::size_t kMostModules = 1000;
constexpr std::size_t kLongestModuleChain = 32;
constexpr std::size_t kLongestModuleName = 128;
constexpr int kCostOfRequire = 10;
constexpr int kCostOfFindingModule = 200;

std::string dotted_name(std::string path) {
  std::ranges::replace(path, '/', '.');
  return path;
}

/// "rules/items", for an argument of "rules.items" or "rules/items". Since every dot becomes a
/// slash, no part of it can be "..".
std::string module_path_at(lua_State* lua, int index) {
  const std::string_view name = text_at(lua, index);
  if (name.size() > kLongestModuleName) {
    raise(lua, {"a module's name may have at most ", kLongestModuleName, " bytes"});
  }
  std::string path{name};
  std::ranges::replace(path, '.', '/');
  const auto is_barred = [](unsigned char byte) {
    return byte < ' ' || byte == 0x7f || byte == '\\' || byte == ':';
  };
  const bool has_empty_part = concat({"/", path, "/"}).find("//") != std::string::npos;
  if (has_empty_part || std::ranges::any_of(path, is_barred) || !sim::is_utf8(path)) {
    raise(lua,
          "require cannot leave the script's folder: name a module from there, with dots, as in "
          "require(\"rules.items\")");
  }
  return path;
}

/// Pushes the module that is loaded under this path or file, if there is one. A file has a dot and
/// a path has none, so one table holds both.
bool push_if_loaded(lua_State* lua, const std::string& key) {
  push_loaded_modules(lua);
  push(lua, key);
  const bool is_loaded = get_own(lua, -2) != LUA_TNIL;
  lua_remove(lua, -2);
  if (!is_loaded) lua_pop(lua, 1);
  return is_loaded;
}

/// Leaves the module on top of the stack.
void keep_as_loaded(lua_State* lua, const std::string& key) {
  push_loaded_modules(lua);
  lua_pushvalue(lua, -2);
  lua_setfield(lua, -2, key.c_str());
  lua_pop(lua, 1);
}

}  // namespace

/// A link of the chain, which goes however its file ends.
class Loader::Running {
 public:
  Running(Loader& loader, lua_State* lua, Link link) : loader_{&loader}, lua_{lua} {
    loader.sources_.enter(lua, link.file);
    loader.chain_.push_back(std::move(link));
  }
  ~Running() {
    std::vector<Link>& chain = loader_->chain_;
    chain.pop_back();
    if (!chain.empty()) loader_->sources_.enter(lua_, chain.back().file);
  }
  Running(const Running&) = delete;
  Running& operator=(const Running&) = delete;

 private:
  Loader* loader_;
  lua_State* lua_;
};

void Loader::run(lua_State* lua, std::string_view file, std::string_view text) {
  lua_pushlightuserdata(lua, this);
  lua_pushcclosure(lua, require, 1);
  lua_setglobal(lua, "require");
  const std::string name = dotted_name(std::string{file.substr(0, file.rfind('.'))});
  sources_.add(file, text);
  const Running running{*this, lua, {std::string{file}, name}};
  Sandbox::of(lua).compile(text, file);
  lua_call(lua, 0, 1);
}

void Loader::add_hint(Failure& failure) const {
  if (missing_path_.empty() || failure.problem != missing_problem_) return;
  const std::string meant = modules_.near_miss(missing_path_);
  if (!meant.empty()) failure.problem += concat({"; did you mean '", dotted_name(meant), "'?"});
}

int Loader::require(lua_State* lua) {
  charge(lua, kCostOfRequire);
  const std::string path = module_path_at(lua, 1);
  if (push_if_loaded(lua, path)) return 1;
  push_loaded_modules(lua);
  if (is_read_only(lua, -1)) {
    raise(lua, {"module '", dotted_name(path),
                "' is not loaded: require it at the top of a file, outside any handler"});
  }
  static_cast<Loader*>(lua_touserdata(lua, lua_upvalueindex(1)))->push_module(lua, path);
  return 1;
}

void Loader::push_module(lua_State* lua, const std::string& path) {
  // Before the search, in which the script itself would clash with settings of the same name.
  for (const std::string& file : files_of_module(path)) check_chain(lua, {file, dotted_name(path)});
  const Found found = find(lua, path);
  // "rules" and "rules.init" are one module.
  if (!push_if_loaded(lua, found.file)) {
    run_module(lua, dotted_name(path), found);
    keep_as_loaded(lua, found.file);
  }
  keep_as_loaded(lua, path);
}

// A room has only the files that were read. So of all that can be wrong on the disk, a script may
// catch only that a file is missing, which is the same there.
Loader::Found Loader::find(lua_State* lua, const std::string& path) {
  Sandbox& sandbox = Sandbox::of(lua);
  sandbox.charge(kCostOfFindingModule);
  if (asked_.insert(path); asked_.size() > kMostModules) {
    sandbox.abandon(
        {.problem = concat({"a script may require at most ", kMostModules, " modules"})});
  }
  const std::string name = dotted_name(path);
  Found found;
  std::string tried;
  for (const std::string& file : files_of_module(path)) {
    tried += concat({tried.empty() ? "" : ", ", file});
    ModuleFile contents = modules_.open(file);
    if (const auto* failure = std::get_if<Failure>(&contents)) sandbox.abandon(*failure);
    if (std::holds_alternative<std::monostate>(contents)) continue;
    if (!found.file.empty()) {
      sandbox.abandon({.problem = concat({"module '", name, "' is both ", found.file, " and ", file,
                                          "; rename one of them"})});
    }
    found = {file, std::move(contents)};
  }
  if (!found.file.empty()) return found;
  missing_path_ = path;
  missing_problem_ =
      concat({"there is no module '", name, "': the script's folder has none of ", tried});
  raise(lua, missing_problem_);
}

void Loader::check_chain(lua_State* lua, const Link& next) const {
  const auto first = std::ranges::find(chain_, next.file, &Link::file);
  if (first != chain_.end()) {
    std::string cycle;
    for (const Link& link : std::span{first, chain_.end()}) cycle += concat({link.name, " > "});
    raise(lua, {"modules require one another in a cycle: ", cycle, next.name});
  }
  if (chain_.size() > kLongestModuleChain) {
    raise(lua, {"modules may require one another at most ", kLongestModuleChain, " deep"});
  }
}

void Loader::run_module(lua_State* lua, const std::string& name, const Found& found) {
  const auto* text = std::get_if<std::string_view>(&found.contents);
  sources_.add(found.file, text != nullptr ? *text : "");
  const Running running{*this, lua, {found.file, name}};
  if (text == nullptr) return push_value(lua, std::get<sim::Value>(found.contents), Form::kPublic);
  charge(lua, cost_of_bytes(text->size()));
  Sandbox::of(lua).compile(*text, found.file);
  push(lua, name);
  push(lua, found.file);
  lua_call(lua, 2, 1);
  if (!lua_isnil(lua, -1)) return;
  lua_pop(lua, 1);
  push(lua, true);
}

}  // namespace sidestep::script::lua
