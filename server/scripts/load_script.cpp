#include "server/scripts/load_script.hpp"

#include "config/files/read_text.hpp"
#include "config/files/unicode.hpp"
#include "protocol/values/custom_message.hpp"
#include "server/core/this_thread.hpp"
#include "server/scripts/json.hpp"

namespace sidestep::server {
namespace {

double thread_cpu_seconds() { return to_seconds(thread_cpu_time()); }

}  // namespace

ScriptSource blank_script(const std::string& name) { return {.file = name, .text = "return {}"}; }

ScriptSource read_script(const std::filesystem::path& file) {
  constexpr std::size_t kMostScriptBytes = 4 << 20;
  return {file, config::read_text(file, kMostScriptBytes)};
}

ScriptSource gather_script(const std::filesystem::path& file, sim::World& world,
                           const script::Setup& setup) {
  ScriptSource source = read_script(file);
  ModuleFolder folder{config::folder_of(file)};
  script::Host nobody;
  const auto loaded =
      script::Script::load(file.string(), source.text, world, setup, nobody, folder.modules());
  if (const auto* failure = std::get_if<script::Failure>(&loaded)) {
    throw ScriptError{error_in_script(file, *failure), folder.looked_for()};
  }
  source.modules = folder.texts();
  source.data = folder.data();
  source.looked_for = folder.looked_for();
  source.has_may_join = std::get<std::unique_ptr<script::Script>>(loaded)->has_may_join();
  return source;
}

config::Error error_in_script(const std::filesystem::path& file, const script::Failure& failure) {
  const std::string path =
      failure.module.empty() ? file.string() : config::folder_of(file) + failure.module;
  return {{path, failure.line, failure.column}, failure.problem};
}

script::Setup script_setup(const config::WorldSettings& world, const std::string& room_name,
                           const config::Limits& limits) {
  return {.world_name = world.name,
          .room_name = room_name,
          .tick_rate = world.tick_rate,
          .limits = limits.script,
          .most_entities = limits.entities,
          .most_message_bytes = limits.message_bytes,
          .services = {thread_cpu_seconds, protocol::find_message_fault, protocol::encoded_bytes,
                       to_json, config::fold},
          .has_saves = world.has_saves()};
}

script::Setup as_predicted(script::Setup setup) {
  setup.role = script::Setup::Role::kPredicted;
  return setup;
}

std::unique_ptr<script::Script> load_script(const ScriptSource& source, sim::World& world,
                                            const script::Setup& setup, script::Host& host) {
  auto loaded = script::Script::load(source.file.string(), source.text, world, setup, host,
                                     stored_modules(source.modules, source.data));
  if (const auto* failure = std::get_if<script::Failure>(&loaded)) {
    throw error_in_script(source.file, *failure);
  }
  auto script = std::get<std::unique_ptr<script::Script>>(std::move(loaded));
  if (source.predicted) {
    script->pair_with(load_script(*source.predicted, world, as_predicted(setup), host));
  }
  return script;
}

}  // namespace sidestep::server
