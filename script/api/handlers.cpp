#include "script/api/handlers.hpp"

#include <algorithm>
#include <functional>

#include "script/api/lua_states.hpp"
#include "script/api/scripted_behaviour.hpp"
#include "script/sandbox/frozen.hpp"

namespace sidestep::script::lua {
namespace {

/// One of the tables that hold handlers by kind.
struct Section {
  std::string_view name;
  std::string_view what;
  Names hooks;
  NameList (*kinds)(const sim::Game&);
  bool (sim::Behaviours::*attach)(const sim::Game&, std::string_view,
                                  const std::shared_ptr<sim::Behaviour>&);
};

NameList area_names(const sim::Game& game) { return names_of(game.areas); }
NameList entity_kind_names(const sim::Game& game) { return names_of(game.entity_kinds); }

constexpr Section kSections[] = {
    {"tiles", "kind of tile", kGroundHooks, tile_kind_names, &sim::Behaviours::set_tiles},
    {"areas", "area", kGroundHooks, area_names, &sim::Behaviours::set_areas},
    {"entities", "kind of entity", kEntityHooks, entity_kind_names, &sim::Behaviours::set_entities},
    {"movers", "kind of entity", kMoverHooks, entity_kind_names, &sim::Behaviours::set_movers},
};

/// What a script has for a sector world's lines, or for its sectors.
struct MapSection {
  std::string_view name;
  Names hooks;
  bool (*has_tag)(const sim::Game&, std::uint16_t);
  std::map<std::uint16_t, Handlers> by_special;
  std::map<std::uint16_t, Handlers> by_tag;
};

template <auto kRecords>
bool any_has_tag(const sim::Game& game, std::uint16_t tag) {
  return std::ranges::any_of(game.levels, [&](const sim::Level& level) {
    return std::ranges::any_of(*level.sectors.*kRecords,
                               [&](const auto& record) { return record.tag == tag; });
  });
}

/// Whether it has any of `kHooks` from `first` to `last`.
bool has_any(const Handlers& hooks, Hook first, Hook last) {
  return std::any_of(&hooks.all[first.place], &hooks.all[last.place] + 1, std::identity{});
}

/// Takes each handler that `other` has.
void overlay(Handlers& hooks, const Handlers& other) {
  for (std::size_t hook = 0; hook < hooks.all.size(); ++hook) {
    if (other.all[hook] != nullptr) hooks.all[hook] = other.all[hook];
  }
}

/// A behaviour for each record that has a handler. Where its tag and its special have the same one,
/// the tag's counts. Records of one special and tag share a behaviour. Any with a special may be a
/// way out.
template <class Record>
sim::Behaviours::List behaviours_for(Context& context, const std::vector<Record>& records,
                                     const MapSection& section, const Handler* on_level_exit) {
  std::map<std::pair<int, int>, std::shared_ptr<sim::Behaviour>> made;
  sim::Behaviours::List list;
  for (std::size_t index = 0; index < records.size(); ++index) {
    const Record& record = records[index];
    const auto by_special = section.by_special.find(record.special);
    const auto by_tag = section.by_tag.find(record.tag);
    const bool special_counts = by_special != section.by_special.end();
    const bool tag_counts = by_tag != section.by_tag.end();
    const bool may_be_exit = on_level_exit != nullptr && record.special != 0;
    if (!special_counts && !tag_counts && !may_be_exit) continue;

    auto& behaviour = made[{special_counts ? record.special : -1, tag_counts ? record.tag : -1}];
    if (!behaviour) {
      Handlers hooks;
      hooks["on_level_exit"] = on_level_exit;
      if (special_counts) overlay(hooks, by_special->second);
      if (tag_counts) overlay(hooks, by_tag->second);
      behaviour = std::make_shared<ScriptedBehaviour>(context, hooks);
    }
    list.resize(index + 1);
    list[index] = behaviour;
  }
  return list;
}

/// Each method reads the value on top of the stack, which the script calls `path`.
class HandlerReader {
 public:
  HandlerReader(lua_State* lua, const SourceMap& sources, std::vector<Failure>& failures)
      : lua_{lua}, context_{&Context::of(lua)}, sources_{&sources}, failures_{&failures} {}

  void read_script() {
    for_each_field("", "handler", top_level_names(), [&](std::string_view name) {
      for (const Section& section : kSections) {
        if (section.name == name) return read_section(section);
      }
      if (name == lines_.name) return read_map_section(lines_);
      if (name == sectors_.name) return read_map_section(sectors_);
      if (name == "states") return read_states();
      if (context_->is_predicted() &&
          place_in(kPredictedRoomHooks, name) == std::size(kPredictedRoomHooks)) {
        return fail(name, {"no client can run ", name, ": it belongs in the world's script"});
      }
      if (name == "timers") return read_timers();
      context_->room_handlers.all[place_in(kHooks, name)] = read_handler(name);
    });
    if (has_sectors(context_->world.game())) attach_to_maps();
    if (characters_.empty()) return;
    context_->behaviours.characters = scripted_characters(*context_, std::move(characters_));
  }

 private:
  void attach_to_maps() {
    const Handler* on_exit = context_->room_handlers["on_level_exit"];
    sim::Behaviours& made = context_->behaviours;
    for (const sim::Level& level : context_->world.game().levels) {
      made.lines.push_back(behaviours_for(*context_, level.sectors->lines, lines_, on_exit));
      made.sectors.push_back(behaviours_for(*context_, level.sectors->sectors, sectors_, nullptr));
    }
  }

  void read_timers() {
    for_each_field("timers", "timer", std::nullopt, [&](std::string_view timer) {
      context_->timers[std::string{timer}] = read_handler(concat({"timers.", timer}));
    });
  }

  void read_states() {
    if (!context_->is_predicted()) {
      return fail("states", {"clients must run states too: they belong in the predicted_script"});
    }
    const auto states = std::make_shared<LuaStates>(*context_);
    for_each_field("states", "state", std::nullopt,
                   [&](std::string_view name) { read_state(name, *states); });
    context_->behaviours.scripted_states = states;
  }

  void read_state(std::string_view name, LuaStates& states) {
    static constexpr std::string_view kKeys[] = {"track",    "begins", "handle",
                                                 "cooldown", "group",  "kinds"};
    static constexpr std::string_view kTracks[] = {"move", "action"};
    const Names groups = Names{sim::kActionGroupNames}.subspan(2, 3);
    const std::string path = concat({"states.", name});
    const std::size_t failures = failures_->size();
    sim::StateDefinition state{
        .name = std::string{name}, .id = sim::state_id_of(name), .kinds = {sim::kPlayerKind}};
    LuaStates::Functions functions;
    bool has_track = false;
    for_each_field(path, "key of a state", kKeys, [&](std::string_view key) {
      const std::string field = concat({path, ".", key});
      has_track |= key == "track";
      if (key == "begins") functions.begins = read_handler(field);
      if (key == "handle") functions.handle = read_handler(field);
      if (key == "cooldown") state.cooldown = read_time(field);
      if (key == "kinds") state.kinds = read_kinds(field);
      if (key == "track")
        state.track = static_cast<sim::StateTrack>(read_choice(field, key, kTracks));
      if (key == "group")
        state.group = static_cast<sim::ActionGroup>(2 + read_choice(field, key, groups));
    });
    if (failures_->size() > failures) return;
    if (!has_track || functions.handle == nullptr) {
      return fail(path, {path, R"( needs a handle, and a track: "move" or "action")"});
    }
    if (const auto fault = states.find_fault(state)) return fail(path, {"in states: ", *fault});
    states.add(std::move(state), functions);
  }

  /// 0 if it is none of them.
  std::size_t read_choice(std::string_view path, std::string_view what, Names known) {
    if (!expect(LUA_TSTRING, path)) return 0;
    const std::size_t place = place_in(known, text_at(lua_, -1));
    if (place < known.size()) return place;
    fail(path, {"in ", path, ": ", unknown_name(lua_, what, text_at(lua_, -1), known)});
    return 0;
  }

  sim::Ticks read_time(std::string_view path) {
    const int most = std::numeric_limits<sim::Ticks>::max() / tick_rate_of(lua_);
    if (!expect(LUA_TNUMBER, path)) return 0;
    if (lua_tonumber(lua_, -1) >= 0 && lua_tonumber(lua_, -1) <= most) return ticks_at(lua_, -1);
    fail(path, {path, " must be from 0 to ", most, " seconds"});
    return 0;
  }

  std::vector<sim::EntityKindId> read_kinds(std::string_view path) {
    const NameList names = entity_kind_names(context_->world.game());
    std::vector<sim::EntityKindId> kinds;
    for_each_key(path, [&](int table) {
      get_own(lua_, table);
      const std::string_view name = names[read_choice(path, "kind of entity", names)];
      for (std::size_t kind = 0; kind < names.size(); ++kind) {
        if (names[kind] == name) kinds.push_back(static_cast<sim::EntityKindId>(kind));
      }
    });
    return kinds;
  }

  void read_section(const Section& section) {
    const sim::Game& game = context_->world.game();
    if (section.name == "tiles" && has_sectors(game)) {
      return fail(section.name, {"this world has no tiles: put these under sectors or lines"});
    }
    for_each_field(section.name, section.what, section.kinds(game), [&](std::string_view kind) {
      const Handlers hooks = read_hooks(concat({section.name, ".", kind}), section.hooks);
      if (has_any(hooks, "on_hit", "on_action_state")) set_characters(kind, hooks);
      // A behaviour must be asked at every meeting, so a kind that only fights is given none.
      if (!has_any(hooks, "on_exited", "on_squished")) return;
      const bool for_mover = section.name == "movers";
      const auto behaviour = std::make_shared<ScriptedBehaviour>(*context_, hooks, for_mover);
      (context_->behaviours.*section.attach)(game, kind, behaviour);
      if (section.name == "tiles" && kind == kOutsideKind) context_->behaviours.outside = behaviour;
    });
  }

  void set_characters(std::string_view kind, const Handlers& hooks) {
    const std::vector<sim::EntityKind>& kinds = context_->world.game().entity_kinds;
    characters_.resize(kinds.size());
    for (std::size_t id = 0; id < kinds.size(); ++id) {
      if (kinds[id].name == kind) characters_[id] = hooks;
    }
  }

  void read_map_section(MapSection& section) {
    static constexpr std::string_view kWays[] = {"by_special", "by_tag"};
    const sim::Game& game = context_->world.game();
    if (!has_sectors(game)) return fail(section.name, {"this world has tiles, not ", section.name});
    for_each_field(section.name, "table", kWays, [&](std::string_view way) {
      const std::string path = concat({section.name, ".", way});
      for_each_number(path, [&](std::uint16_t number) {
        // A special means the same on every map, but a tag that this one lacks is a slip.
        if (way == "by_tag" && !section.has_tag(game, number)) {
          fail(path, {"in ", path, ": none of the ", section.name, " has tag ", number});
        }
        (way == "by_tag" ? section.by_tag : section.by_special)[number] =
            read_hooks(concat({path, "[", number, "]"}), section.hooks);
      });
    });
  }

  Handlers read_hooks(std::string_view path, Names known) {
    Handlers hooks;
    for_each_field(path, "handler", known, [&](std::string_view hook) {
      hooks.all[place_in(kHooks, hook)] = read_handler(concat({path, ".", hook}));
    });
    return hooks;
  }

  /// Calls `read(the table's index)` with each key on top of the stack.
  void for_each_key(std::string_view path, Callback<int> read) {
    if (!expect(LUA_TTABLE, path)) return;
    luaL_checkstack(lua_, LUA_MINSTACK, nullptr);
    const int table = lua_gettop(lua_);
    const void* outer = std::exchange(table_, lua_topointer(lua_, table));
    const lua_Integer count = push_ordered_keys(lua_, table);
    for (lua_Integer at = 1; at <= count; ++at, lua_settop(lua_, table + 1)) {
      lua_rawgeti(lua_, table + 1, at);
      read(table);
    }
    lua_settop(lua_, table);
    table_ = outer;
  }

  /// Calls `read(number)` with each value on top of the stack.
  void for_each_number(std::string_view path, Callback<std::uint16_t> read) {
    for_each_key(path, [&](int table) {
      const lua_Integer number = lua_isinteger(lua_, -1) != 0 ? lua_tointeger(lua_, -1) : -1;
      if (number < 0 || number > UINT16_MAX) {
        return fail(path, {"in ", path, ": each key must be a number from 0 to ", UINT16_MAX});
      }
      get_own(lua_, table);
      read(static_cast<std::uint16_t>(number));
    });
  }

  /// Calls `read(name)` with each value on top of the stack. With no `known`, any name will do.
  void for_each_field(std::string_view path, std::string_view what, std::optional<Names> known,
                      Callback<std::string_view> read) {
    const std::string within = path.empty() ? "" : concat({"in ", path, ": "});
    for_each_key(path, [&](int table) {
      if (lua_type(lua_, -1) != LUA_TSTRING) {
        return fail(path, {within, "each ", what, " needs a name"});
      }
      const std::string_view name = text_at(lua_, -1);  // The list of keys keeps it alive.
      get_own(lua_, table);
      if (!known || place_in(*known, name) < known->size()) return read(name);
      fail(concat({path, path.empty() ? "" : ".", name}),
           {within, unknown_name(lua_, what, name, *known)});
    });
  }

  const Handler* read_handler(std::string_view path) {
    if (!expect(LUA_TFUNCTION, path)) return nullptr;
    lua_Debug function;
    lua_pushvalue(lua_, -1);
    lua_getinfo(lua_, ">S", &function);
    return &context_->handlers.emplace_front(
        Handler{luaL_ref(lua_, LUA_REGISTRYINDEX), std::max(function.linedefined, 0),
                std::string{path}, context_->module_of(function)});
  }

  bool expect(int type, std::string_view path) {
    if (lua_type(lua_, -1) == type) return true;
    if (path.empty()) {
      fail(path, {"a script must end by returning a table of handlers"});
    } else {
      fail(path,
           {path, " must be a ", lua_typename(lua_, type), ", not a ", luaL_typename(lua_, -1)});
    }
    return false;
  }

  void fail(std::string_view path, std::initializer_list<Piece> problem) {
    // Each is a search of every file, and a data file given by mistake has thousands of keys.
    constexpr std::size_t kMostFailures = 100;
    if (failures_->size() == kMostFailures) return;
    failures_->push_back(sources_->locate(path, table_));
    failures_->back().problem = concat(problem);
  }

  lua_State* lua_;
  Context* context_;
  const SourceMap* sources_;
  const void* table_ = nullptr;  ///< The innermost whose keys are being read.
  std::vector<Failure>* failures_;
  MapSection lines_{"lines", kLineHooks, any_has_tag<&sim::SectorMap::lines>};
  MapSection sectors_{"sectors", kGroundHooks, any_has_tag<&sim::SectorMap::sectors>};
  std::vector<Handlers> characters_;  ///< By kind, unless none has such a handler.
};

}  // namespace

void read_handlers(lua_State* lua, const SourceMap& sources, std::vector<Failure>& failures) {
  HandlerReader{lua, sources, failures}.read_script();
}

NameList top_level_names() {
  NameList names{std::begin(kRoomHooks), std::end(kRoomHooks)};
  for (const Section& section : kSections) names.push_back(section.name);
  names.insert(names.end(), {"lines", "sectors", "timers", "states"});
  return names;
}

}  // namespace sidestep::script::lua
