#include "script/api/handlers.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "script/api/arguments.hpp"
#include "script/api/classes.hpp"
#include "script/api/map_handlers.hpp"
#include "script/api/scripted_behaviour.hpp"
#include "script/api/scripted_characters.hpp"
#include "script/sandbox/frozen.hpp"

namespace sidestep::script::lua {
namespace {

// In the order of `RoomHook`, and of `KindHook`.
const Names kRoomHookNames{"on_start",   "on_reload", "on_join", "on_leave",
                           "on_message", "on_press",  "on_tick", "on_level_exit"};
const Names kKindHookNames{
    "on_exited", "on_uncrossed", "on_entered",    "on_crossed",     "on_bumped",   "may_enter",
    "may_exit",  "may_cross",    "may_uncross",   "on_picked_up",   "on_switched", "on_arrived",
    "on_used",   "on_shot",      "on_squished",   "on_level_exit",  "on_hit",      "on_struck",
    "on_died",   "on_respawned", "on_move_state", "on_action_state"};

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
const Names kEntityHooks{"may_cross", "may_uncross",  "on_crossed",    "on_uncrossed",
                         "on_bumped", "may_enter",    "may_exit",      "on_entered",
                         "on_exited", "on_picked_up", "on_switched",   "on_arrived",
                         "on_used",   "on_squished",  "on_hit",        "on_struck",
                         "on_died",   "on_respawned", "on_move_state", "on_action_state"};
const Names kMoverHooks{"on_entered", "on_exited", "on_crossed", "on_uncrossed",
                        "on_bumped",  "on_used",   "on_shot",    "on_squished"};
Names area_names(const sim::Game& game) { return names_of(game.areas); }
Names entity_kind_names(const sim::Game& game) { return names_of(game.entity_kinds); }

const std::array<Section, 4> kSections{{
    {"tiles", "TileHandlers", "kind of tile", kGroundHooks, tile_kind_names,
     &sim::Behaviours::set_tiles},
    {"areas", "AreaHandlers", "area", kGroundHooks, area_names, &sim::Behaviours::set_areas},
    {"entities", "EntityHandlers", "kind of entity", kEntityHooks, entity_kind_names,
     &sim::Behaviours::set_entities},
    {"movers", "MoverHandlers", "kind of entity", kMoverHooks, entity_kind_names,
     &sim::Behaviours::set_movers},
}};

/// One of the tables that hold handlers by special and by tag.
struct MapSection {
  std::string name;
  const char* annotation;
  Names hooks;
  bool (*has_tag)(const sim::Game&, std::uint16_t);
  MapHandlers::Numbered MapHandlers::* numbered;
};

template <auto kRecords>
bool any_has_tag(const sim::Game& game, std::uint16_t tag) {
  return std::ranges::any_of(game.levels, [&](const sim::Level& level) {
    return std::ranges::any_of(*level.sectors.*kRecords,
                               [&](const auto& record) { return record.tag == tag; });
  });
}

const std::array<MapSection, 2> kMapSections{{
    {"lines",
     "LineHandlers",
     {"may_cross", "on_crossed", "on_bumped", "on_used", "on_shot"},
     any_has_tag<&sim::SectorMap::lines>,
     &MapHandlers::lines},
    {"sectors",
     "SectorHandlers",
     {"may_enter", "may_exit", "on_entered", "on_exited", "on_bumped"},
     any_has_tag<&sim::SectorMap::sectors>,
     &MapHandlers::sectors},
}};

Names top_level_names() {
  Names names = kRoomHookNames;
  for (const Section& section : kSections) names.push_back(section.name);
  for (const MapSection& section : kMapSections) names.push_back(section.name);
  names.emplace_back("timers");
  return names;
}

std::size_t place_in(const Names& names, const std::string& name) {
  return std::ranges::find(names, name) - names.begin();
}

/// Each method reads the value on top of the stack, which the script calls `path`.
class HandlerReader {
 public:
  HandlerReader(lua_State* lua, std::string_view source, std::vector<Failure>& failures)
      : lua_{lua}, context_{&Context::of(lua)}, source_{source}, failures_{&failures} {}

  Handlers read_script() {
    const Names known = top_level_names();
    for_each_field("", "handler", &known, [&](const std::string& name) {
      const auto section = std::ranges::find(kSections, name, &Section::name);
      const auto map_section = std::ranges::find(kMapSections, name, &MapSection::name);
      if (section != kSections.end()) {
        read_section(*section);
      } else if (map_section != kMapSections.end()) {
        read_map_section(*map_section);
      } else if (name == "timers") {
        for_each_field(name, "timer", nullptr, [&](const std::string& timer) {
          context_->timers[timer] = read_handler("timers." + timer);
        });
      } else {
        handlers_.room[place_in(kRoomHookNames, name)] = read_handler(name);
      }
    });
    map_.on_level_exit = handlers_.room[static_cast<std::size_t>(RoomHook::kLevelExit)];
    attach_map_handlers(*context_, map_, handlers_.behaviours);
    if (!characters_.empty()) {
      handlers_.behaviours.characters =
          std::make_shared<ScriptedCharacters>(*context_, std::move(characters_));
    }
    return std::move(handlers_);
  }

 private:
  void read_section(const Section& section) {
    const sim::Game& game = context_->world.game();
    if (section.name == "tiles" && has_sectors(game)) {
      fail(section.name, "this world has no tiles: put these under sectors or lines");
      return;
    }
    const Names kinds = section.kinds(game);
    for_each_field(section.name, section.what, &kinds, [&](const std::string& kind) {
      const KindHandlers hooks = read_hooks(section.name + '.' + kind, section.hooks);
      if (hooks.has_any(KindHook::kHit, KindHook::kActionState)) characters_.emplace(kind, hooks);
      // A behaviour must be asked at every meeting, so a kind that only fights is given none.
      if (!hooks.has_any(KindHook::kExited, KindHook::kSquished)) return;
      const auto behaviour =
          std::make_shared<ScriptedBehaviour>(*context_, hooks, section.name == "movers");
      (handlers_.behaviours.*section.attach)(game, kind, behaviour);
      if (section.name == "tiles" && kind == kOutsideKind) handlers_.behaviours.outside = behaviour;
    });
  }

  void read_map_section(const MapSection& section) {
    static const Names kWays{"by_special", "by_tag"};
    const sim::Game& game = context_->world.game();
    if (!has_sectors(game)) {
      fail(section.name, fmt::format("this world has tiles, not {}", section.name));
      return;
    }
    MapHandlers::Numbered& numbered = map_.*section.numbered;
    for_each_field(section.name, "table", &kWays, [&](const std::string& way) {
      const std::string path = section.name + '.' + way;
      for_each_number(path, [&](std::uint16_t number) {
        // A special means the same on every map, but a tag that this one lacks is a slip.
        if (way == "by_tag" && !section.has_tag(game, number)) {
          fail(path, fmt::format("in {}: none of the {} has tag {}", path, section.name, number));
        }
        (way == "by_tag" ? numbered.by_tag : numbered.by_special)[number] =
            read_hooks(fmt::format("{}[{}]", path, number), section.hooks);
      });
    });
  }

  KindHandlers read_hooks(const std::string& path, const Names& known) {
    KindHandlers hooks;
    for_each_field(path, "handler", &known, [&](const std::string& hook) {
      hooks[static_cast<KindHook>(place_in(kKindHookNames, hook))] =
          read_handler(path + '.' + hook);
    });
    return hooks;
  }

  /// Calls `read(the table's index)` with each key on top of the stack.
  template <class Read>
  void for_each_key(const std::string& path, Read read) {
    if (!expect(LUA_TTABLE, path)) return;
    luaL_checkstack(lua_, LUA_MINSTACK, nullptr);
    const int table = lua_gettop(lua_);
    const lua_Integer count = push_ordered_keys(lua_, table);
    for (lua_Integer at = 1; at <= count; ++at, lua_settop(lua_, table + 1)) {
      lua_rawgeti(lua_, table + 1, at);
      read(table);
    }
    lua_settop(lua_, table);
  }

  /// Calls `read(number)` with each value on top of the stack.
  template <class Read>
  void for_each_number(const std::string& path, Read read) {
    for_each_key(path, [&](int table) {
      const lua_Integer number = lua_isinteger(lua_, -1) != 0 ? lua_tointeger(lua_, -1) : -1;
      if (number < 0 || number > UINT16_MAX) {
        fail(path, fmt::format("in {}: each key must be a number from 0 to {}", path, UINT16_MAX));
        return;
      }
      get_own(lua_, table);
      read(static_cast<std::uint16_t>(number));
    });
  }

  /// Calls `read(name)` with each value on top of the stack. With no `known`, any name will do.
  template <class Read>
  void for_each_field(const std::string& path, const char* what, const Names* known, Read read) {
    const std::string within = path.empty() ? "" : fmt::format("in {}: ", path);
    for_each_key(path, [&](int table) {
      if (lua_type(lua_, -1) != LUA_TSTRING) {
        fail(path, fmt::format("{}each {} needs a name", within, what));
        return;
      }
      const std::string name{text_at(lua_, -1)};
      get_own(lua_, table);
      if (known == nullptr || place_in(*known, name) < known->size()) {
        read(name);
      } else {
        fail(path.empty() ? name : fmt::format("{}.{}", path, name),
             within + unknown_name(what, name, *known));
      }
    });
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
      const std::string_view name = path.substr(start, end - start);
      if (const auto next = find_definition(name.substr(0, name.find('[')), found.value_or(0))) {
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
  std::vector<Failure>* failures_;
  Handlers handlers_;
  MapHandlers map_;
  std::map<std::string, KindHandlers> characters_;
};

}  // namespace

Handlers read_handlers(lua_State* lua, std::string_view source, std::vector<Failure>& failures) {
  return HandlerReader{lua, source, failures}.read_script();
}

std::vector<std::string> handler_names() {
  Names names;
  for (const std::string& name : top_level_names()) names.push_back("Script." + name);
  const auto add = [&](const auto& section) {
    for (const std::string& hook : section.hooks) {
      names.push_back(section.annotation + ('.' + hook));
    }
  };
  std::ranges::for_each(kSections, add);
  std::ranges::for_each(kMapSections, add);
  return names;
}

}  // namespace sidestep::script::lua
