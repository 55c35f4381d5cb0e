#include "script/api/handlers.hpp"
#include "script/api/lua_states.hpp"
#include "script/loader.hpp"
#include "script/sandbox/frozen.hpp"
#include "script/script.hpp"

namespace sidestep::script {

std::variant<std::unique_ptr<Script>, Failure> Script::load(std::string_view file,
                                                            std::string_view text,
                                                            sim::World& world, const Setup& setup,
                                                            Host& host, const Modules& modules) {
  std::unique_ptr<Script> script{
      new Script{std::make_unique<lua::Context>(file, world, setup, host)}};
  lua::Context& context = *script->context_;
  std::vector<Failure> failures;
  lua::Loader loader{modules};
  std::optional<Failure> failure = context.run([&](lua_State* lua) {
    lua::open_api(lua);
    loader.run(lua, file.substr(file.rfind('/') + 1), text);
    lua::freeze_script(lua);
    lua::read_handlers(lua, loader.sources(), failures);
  });
  if (failure) {
    loader.add_hint(*failure);
    failures.push_back(*failure);
  }
  if (!failures.empty()) {
    Failure all = failures.front();
    all.problem = lua::describe(all);
    all.traceback.clear();
    for (const Failure& other : std::span{failures}.subspan(1)) {
      all.problem += lua::concat({"\n", context.place_of(other), lua::describe(other)});
    }
    return all;
  }
  // The past must be kept before the first ray asks for it, and other scripts should not pay.
  const lua::SourceMap& sources = loader.sources();
  auto& states = context.behaviours.scripted_states;
  if (sources.mentions("as_seen_by") || (states && sources.mentions("strike")))
    sim::keep_trails(world);
  if (context.is_predicted()) {
    // Nor should they pay for a generator in every snapshot.
    context.draws_for_players = sources.mentions("random");
    // With these, even if there are none, snapshots carry all of a plain walker, who may be
    // stunned.
    if (!states) states = std::make_shared<lua::LuaStates>(context);
  }
  context.loading = false;
  context.refill();
  return script;
}

}  // namespace sidestep::script
