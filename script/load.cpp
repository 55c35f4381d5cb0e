#include "script/api/handlers.hpp"
#include "script/sandbox/frozen.hpp"
#include "script/script.hpp"

namespace sidestep::script {

std::variant<std::unique_ptr<Script>, Failure> Script::load(std::string_view file,
                                                            std::string_view text,
                                                            sim::World& world, const Setup& setup,
                                                            Host& host,
                                                            const Modules& /*modules*/) {
  std::unique_ptr<Script> script{
      new Script{std::make_unique<lua::Context>(file, world, setup, host)}};
  lua::Context& context = *script->context_;
  std::vector<Failure> failures;
  const std::optional<Failure> failure = context.run([&](lua_State* lua) {
    lua::open_api(lua);
    context.compile(text, file.substr(file.rfind('/') + 1));
    lua_call(lua, 0, 1);
    lua::freeze_script(lua);
    lua::read_handlers(lua, text, failures);
  });
  if (failure) failures.push_back(*failure);
  if (!failures.empty()) {
    Failure all{failures.front().fault, failures.front().line, lua::describe(failures.front())};
    for (const Failure& other : std::span{failures}.subspan(1)) {
      all.problem += lua::concat({"\n", context.place_of(other), lua::describe(other)});
    }
    return all;
  }
  context.loading = false;
  context.refill();
  return script;
}

}  // namespace sidestep::script
