#include "server/scripts/api/handlers.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "server/scripts/api/arguments.hpp"
#include "server/scripts/api/classes.hpp"
#include "server/scripts/api/scripted_behaviour.hpp"
#include "server/scripts/sandbox/frozen.hpp"

namespace sidestep::server::lua {
namespace {

// In the order of `RoomHook`, and of `KindHook`.
const Names kRoomHookNames{"on_start",   "on_reload", "on_join", "on_leave",
                           "on_message", "on_press",  "on_tick"};
const Names kKindHookNames{"on_exited",   "on_uncrossed", "on_entered", "on_crossed",
                           "on_bumped",   "may_enter",    "may_exit",   "may_cross",
                           "may_uncross", "on_picked_up", "on_switched"};

/// One of the tables that hold handlers by kind.
struct Section {
  std::string name;
  const char* annotation;  ///< Its class in sidestep.lua.
  const char* what;
  Names hooks;
  Names (*kinds)(const sim::Game&);
  bool (sim::Behaviours::*attach)(const sim::Game&, std::string_view,
                                  const std::shared_ptr<sim::Behaviour>&);
};

const Names kGroundHooks{"may_enter", "may_exit", "on_entered", "on_exited", "on_bumped"};
Names area_names(const sim::Game& game) { return names_of(game.areas); }
Names entity_kind_names(const sim::Game& game) { return names_of(game.entity_kinds); }

const std::array<Section, 4> kSections{{
    {"tiles", "TileHandlers", "kind of tile", kGroundHooks, tile_kind_names,
     &sim::Behaviours::set_tiles},
    {"areas", "AreaHandlers", "area", kGroundHooks, area_names, &sim::Behaviours::set_areas},
    {"entities", "EntityHandlers", "kind of entity", kKindHookNames, entity_kind_names,
     &sim::Behaviours::set_entities},
    {"movers", "MoverHandlers", "kind of entity",
     Names{kKindHookNames.begin(), kKindHookNames.begin() + 5}, entity_kind_names,
     &sim::Behaviours::set_movers},
}};

Names top_level_names() {
  Names names = kRoomHookNames;
  for (const Section& section : kSections) names.push_back(section.name);
  names.emplace_back("timers");
  return names;
}

std::size_t place_in(const Names& names, const std::string& name) {
  return std::ranges::find(names, name) - names.begin();
}

/// Each method reads the value on top of the stack, which the script calls `path`.
class HandlerReader {
 public:
  HandlerReader(lua_State* lua, std::string_view source, std::vector<ScriptFailure>& failures)
      : lua_{lua}, context_{&Context::of(lua)}, source_{source}, failures_{&failures} {}

  Handlers read_script() {
    const Names known = top_level_names();
    for_each_field("", "handler", &known, [&](const std::string& name) {
      const auto section = std::ranges::find(kSections, name, &Section::name);
      if (section != kSections.end()) {
        read_section(*section);
      } else if (name == "timers") {
        for_each_field(name, "timer", nullptr, [&](const std::string& timer) {
          context_->timers[timer] = read_handler("timers." + timer);
        });
      } else {
        handlers_.room[place_in(kRoomHookNames, name)] = read_handler(name);
      }
    });
    return std::move(handlers_);
  }

 private:
  void read_section(const Section& section) {
    const sim::Game& game = context_->world.game();
    const Names kinds = section.kinds(game);
    for_each_field(section.name, section.what, &kinds, [&](const std::string& kind) {
      const std::string path = section.name + '.' + kind;
      const auto behaviour =
          std::make_shared<ScriptedBehaviour>(*context_, section.name == "movers");
      for_each_field(path, "handler", &section.hooks, [&](const std::string& hook) {
        behaviour->set(static_cast<KindHook>(place_in(kKindHookNames, hook)),
                       read_handler(path + '.' + hook));
      });
      (handlers_.behaviours.*section.attach)(game, kind, behaviour);
      if (section.name == "tiles" && kind == kOutsideKind) handlers_.behaviours.outside = behaviour;
    });
  }

  /// Calls `read(name)` with each value on top of the stack. With no `known`, any name will do.
  template <class Read>
  void for_each_field(const std::string& path, const char* what, const Names* known, Read read) {
    if (!expect(LUA_TTABLE, path)) return;
    luaL_checkstack(lua_, LUA_MINSTACK, nullptr);
    const int table = lua_gettop(lua_);
    const lua_Integer count = push_ordered_keys(lua_, table);
    const std::string within = path.empty() ? "" : fmt::format("in {}: ", path);
    for (lua_Integer at = 1; at <= count; ++at, lua_settop(lua_, table + 1)) {
      if (lua_rawgeti(lua_, table + 1, at) != LUA_TSTRING) {
        fail(path, fmt::format("{}each {} needs a name", within, what));
        continue;
      }
      const std::string name{text_at(lua_, -1)};
      get_own(lua_, table);
      if (known == nullptr || place_in(*known, name) < known->size()) {
        read(name);
      } else {
        fail(path.empty() ? name : fmt::format("{}.{}", path, name),
             within + unknown_name(what, name, *known));
      }
    }
    lua_settop(lua_, table);
  }

  Handler read_handler(const std::string& path) {
    if (!expect(LUA_TFUNCTION, path)) return {};
    lua_Debug function;
    lua_pushvalue(lua_, -1);
    lua_getinfo(lua_, ">S", &function);
    return {luaL_ref(lua_, LUA_REGISTRYINDEX), path, std::max(function.linedefined, 0)};
  }

  bool expect(int type, const std::string& path) {
    if (lua_type(lua_, -1) == type) return true;
    fail(path, path.empty() ? "a script must end by returning a table of handlers"
                            : fmt::format("{} must be a {}, not a {}", path,
                                          lua_typename(lua_, type), luaL_typename(lua_, -1)));
    return false;
  }

  // A table does not know its line, so this looks for each name of the path in turn.
  void fail(std::string_view path, std::string problem) {
    std::optional<std::size_t> found;
    for (std::size_t start = 0, end = 0; start < path.size(); start = end + 1) {
      end = std::min(path.find('.', start), path.size());
      if (const auto next = find_definition(path.substr(start, end - start), found.value_or(0))) {
        found = next;
      }
    }
    const auto line = found ? 1 + std::ranges::count(source_.substr(0, *found), '\n') : 0;
    failures_->push_back({.line = static_cast<int>(line), .problem = std::move(problem)});
  }

  [[nodiscard]] std::optional<std::size_t> find_definition(std::string_view name,
                                                           std::size_t from) const {
    for (std::size_t at = from; (at = source_.find(name, at)) != source_.npos; ++at) {
      const std::size_t next = source_.find_first_not_of(" \"']", at + name.size());
      const bool starts_word =
          at == 0 || std::string_view{" \t\n{,.\"'"}.find(source_[at - 1]) != source_.npos;
      if (starts_word && next != source_.npos && (source_[next] == '=' || source_[next] == '(')) {
        return at;
      }
    }
    return std::nullopt;
  }

  lua_State* lua_;
  Context* context_;
  std::string_view source_;
  std::vector<ScriptFailure>* failures_;
  Handlers handlers_;
};

}  // namespace

Handlers read_handlers(lua_State* lua, std::string_view source,
                       std::vector<ScriptFailure>& failures) {
  return HandlerReader{lua, source, failures}.read_script();
}

std::vector<std::string> handler_names() {
  Names names;
  for (const std::string& name : top_level_names()) names.push_back("Script." + name);
  for (const Section& section : kSections) {
    for (const std::string& hook : section.hooks)
      names.push_back(section.annotation + ('.' + hook));
  }
  return names;
}

}  // namespace sidestep::server::lua
