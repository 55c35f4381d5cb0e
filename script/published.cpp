#include "script/published.hpp"

#include <algorithm>

#include "sim/world/state_controls.hpp"

namespace sidestep::script {
namespace {

constexpr std::pair<std::string_view, std::int64_t Limits::*> kPublishedLimits[] = {
    {"script_instructions", &Limits::instructions},
    {"script_instructions_per_tick", &Limits::instructions_per_tick},
    {"script_memory_bytes", &Limits::memory_bytes},
    {"script_data_bytes", &Limits::data_bytes},
    {"script_state_bytes", &Limits::state_bytes}};

sim::Table list_of_states(const sim::World& world, sim::StateTrack track) {
  sim::Table names;
  for (const std::string_view name : sim::state_names(world, track)) {
    names.set(names.length() + 1, std::string{name});
  }
  return names;
}

std::string published_text(const sim::Table& published, std::string_view key) {
  const std::string* text = published.get(key).string();
  return text != nullptr ? *text : "";
}

std::int64_t published_limit(const sim::Table& published, std::string_view key, std::int64_t most) {
  const std::int64_t* limit = published.get(key).integer();
  return limit != nullptr ? std::clamp<std::int64_t>(*limit, 1, most) : most;
}

ModuleFile open_published(const sim::Table& published, const std::string& file) {
  const sim::Table* modules = published.get("modules").table();
  if (modules == nullptr || modules->get(file).is_nil()) return {};
  const sim::Value& module = modules->get(file);
  if (file.ends_with(".lua") && module.string()) return std::string_view{*module.string()};
  return module;
}

}  // namespace

sim::Table publish_script(const std::string& file, const std::string& text, sim::Table modules,
                          const Setup& setup, const sim::World& world) {
  sim::Table published;
  published.set("file", file);
  published.set("text", text);
  published.set("modules", std::move(modules));
  published.set("world", setup.world_name);
  published.set("room", setup.room_name);
  published.set("move_states", list_of_states(world, sim::StateTrack::kMove));
  published.set("action_states", list_of_states(world, sim::StateTrack::kAction));
  published.set("message_bytes", setup.most_message_bytes);
  for (const auto& [key, limit] : kPublishedLimits) published.set(key, setup.limits.*limit);
  return published;
}

std::variant<std::unique_ptr<Script>, Failure> load_published(const sim::Table& published,
                                                              sim::World& world,
                                                              const Services& services,
                                                              Host& host) {
  constexpr int kMostEntitiesInAClient = 4096;
  constexpr int kLongestMessageInAClient = 1 << 20;
  Setup setup{.world_name = published_text(published, "world"),
              .room_name = published_text(published, "room"),
              .tick_rate = world.game().tick_rate,
              .limits = kMostClientLimits,
              .most_entities = kMostEntitiesInAClient,
              .most_message_bytes = static_cast<int>(
                  published_limit(published, "message_bytes", kLongestMessageInAClient)),
              .services = services,
              .role = Setup::Role::kPredictedInClient};
  for (const auto& [key, limit] : kPublishedLimits) {
    setup.limits.*limit = published_limit(published, key, kMostClientLimits.*limit);
  }
  const auto open = [&](const std::string& file) { return open_published(published, file); };
  return Script::load(published_text(published, "file"), published_text(published, "text"), world,
                      setup, host, {.open = open});
}

}  // namespace sidestep::script
