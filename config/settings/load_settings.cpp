#include "config/settings/load_settings.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <stdexcept>

#include "config/files/read_text.hpp"
#include "config/files/words.hpp"
#include "config/settings/check_auth.hpp"
#include "config/settings/table.hpp"
#include "config/settings/webhook_key.hpp"

namespace sidestep::config {
namespace {

constexpr const char* kBuiltinSettings = "builtin:sidestep.toml";

void assign_or_report(const Setting& setting, const GivenValue& given, SettingsReport& report) {
  try {
    assign(setting, given);
  } catch (const Error& fault) {
    report.faults.push_back(fault);
  }
}

void apply_file_and_map(const ServeFlags& flags, SettingsReport& report) {
  if (flags.config || !flags.map) {
    const std::filesystem::path file = resolve({}, flags.config.value_or(kBuiltinSettings));
    apply_settings_file(file, report);
    if (!flags.map && report.settings.worlds.empty() && report.faults.empty()) {
      SourcePosition{file.string()}.fail("it has no world; add [worlds.NAME] with map = \"FILE\"");
    }
  }
  if (flags.map) {
    const std::filesystem::path map = resolve({}, *flags.map);
    const std::string stem = map.stem().string();
    report.settings.worlds.clear();
    report.settings.worlds.push_back({.name = stem.substr(stem.rfind(':') + 1), .map = map});
  }
}

/// An empty variable counts as unset, which is what `NAME=${NAME}` in a Compose file passes on.
std::string variable_text(const Environment& environment, const std::string& variable) {
  const auto found = environment.find(variable);
  return found == environment.end() ? "" : std::string{trim(found->second)};
}

void apply_variable(const Setting& setting, const std::string& variable,
                    const Environment& environment, SettingsReport& report) {
  const std::string text = variable_text(environment, variable);
  if (text.empty()) return;
  const SourcePosition where{variable};
  if (std::holds_alternative<SecretField>(setting.field) &&
      !variable_text(environment, variable + "_FILE").empty()) {
    report.faults.emplace_back(where, fmt::format("set this or {}_FILE, not both", variable));
  } else if (text.starts_with("tcp://") || text.starts_with("udp://")) {
    report.faults.emplace_back(
        where, "Kubernetes sets this for a Service; give the Pod enableServiceLinks: false");
  } else {
    assign_or_report(setting, {.items = {text}, .where = where}, report);
  }
}

void apply_variables(const Environment& environment, SettingsReport& report) {
  const std::vector<Setting> table = full_table(report.settings);
  apply_variable(*find_setting(table, "agones.port"), "AGONES_SDK_HTTP_PORT", environment, report);
  for (const Setting& setting : table) {
    apply_variable(setting, variable_for(setting.name), environment, report);
  }
}

void apply_world_flags(const ServeFlags& flags, WorldSettings& world, SettingsReport& report) {
  const std::vector<Setting> table = world_table(world);
  const auto apply = [&](const std::string& name, const std::optional<std::string>& value) {
    if (!value) return;
    SourcePosition where{"--" + name};
    std::ranges::replace(where.file, '_', '-');
    assign_or_report(*find_setting(table, name), {.items = {*value}, .where = where}, report);
    world.places.insert_or_assign(name, where);
  };
  // A world's predicted script is half of the rules that this one replaces.
  if (flags.script) world.predicted_script.clear();
  apply("script", flags.script);
  apply("predicted_script", flags.predicted_script);
  apply("kind", flags.kind);
  apply("level", flags.level);
  if (flags.solid.empty()) return;
  world.solid = flags.solid;
  for (LevelSettings& level : world.levels) level.solid.clear();
}

void apply_flags(const ServeFlags& flags, SettingsReport& report) {
  const std::vector<Setting> table = settings_table(report.settings);
  const auto apply = [&](const char* flag, const char* name, const auto& value) {
    if (!value) return;
    assign_or_report(*find_setting(table, name),
                     {.items = {fmt::format("{}", *value)}, .where = {flag}}, report);
  };
  apply("--host", "server.host", flags.host);
  apply("--port", "server.port", flags.port);
  apply("--admin-port", "server.admin_port", flags.admin_port);
  apply("--data-dir", "server.data_dir", flags.data_dir);
  for (WorldSettings& world : report.settings.worlds) apply_world_flags(flags, world, report);
}

/// Settings that are each in range, but cannot work together.
void find_conflicts(SettingsReport& report) {
  const ServerSettings& server = report.settings.server;
  if (server.port != 0 && server.port == server.admin_port) {
    report.faults.emplace_back(SourcePosition{"server.admin_port"},
                               fmt::format("it must differ from server.port ({})", server.port));
  }
  if (!report.settings.webhook.url.empty() && report.settings.webhook.secret.empty()) {
    report.faults.emplace_back(SourcePosition{"webhook.url"},
                               "it needs webhook.secret or webhook.secret_file, to sign events");
  }
  if (const std::string& secret = report.settings.webhook.secret;
      !secret.empty() && webhook_key(secret).empty()) {
    report.faults.emplace_back(SourcePosition{"webhook.secret"},
                               "whsec_ must be followed by a key in base64, with its padding; "
                               "`openssl rand -base64 32` makes one");
  }
  if (const std::string& url = report.settings.store.url;
      !url.empty() && !url.starts_with("postgresql://") && !url.starts_with("postgres://")) {
    report.faults.emplace_back(
        SourcePosition{"store.url"},
        "it must start with postgresql://; for SQLite, leave it out and set server.data_dir");
  }
  for (const WorldSettings& world : report.settings.worlds) {
    if (world.has_saves() && !world.one_seat_per_user) {
      report.faults.emplace_back(
          SourcePosition{fmt::format("worlds.{}.one_seat_per_user", world.name)},
          "it can be false only in a world with no saves, since two seats could double a save");
    }
    const SourcePosition rate{fmt::format("worlds.{}.tick_rate", world.name)};
    if (const double seconds = report.settings.sessions.timeout_seconds;
        seconds * world.tick_rate < 3) {
      report.faults.emplace_back(
          rate, fmt::format("three ticks must fit in sessions.timeout_seconds ({})", seconds));
    }
    if (const int packets = report.settings.limits.packets_per_second; packets < world.tick_rate) {
      report.faults.emplace_back(
          rate, fmt::format("it must not exceed limits.packets_per_second ({})", packets));
    }
  }
}

}  // namespace

Environment process_environment() {
  Environment environment;
  for (char** entry = environ; *entry; ++entry) {
    const std::string_view text = *entry;
    const std::size_t equals = text.find('=');
    if (equals != text.npos) environment.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  return environment;
}

SettingsReport read_settings(const ServeFlags& flags, const Environment& environment) {
  SettingsReport report;
  try {
    apply_file_and_map(flags, report);
  } catch (const Error& fault) {
    report.faults.push_back(fault);
  }
  apply_variables(environment, report);
  apply_flags(flags, report);
  find_conflicts(report);
  check_auth(report);
  return report;
}

void check_needs_no_store(const WorldSettings& world) {
  const bool saves = world.saves.value_or(false);
  if (!saves && !world.persistent) return;
  SourcePosition{fmt::format("worlds.{}.{}", world.name, saves ? "saves" : "persistent")}.fail(
      "it needs a store; set server.data_dir or --data-dir for SQLite, or store.url for "
      "PostgreSQL");
}

Settings load_settings(const ServeFlags& flags, const Environment& environment) {
  SettingsReport report = read_settings(flags, environment);
  if (report.faults.empty()) return std::move(report.settings);
  const auto what = [](const Error& fault) { return fault.what(); };
  throw std::runtime_error{join_with(report.faults, "\n", what)};
}

}  // namespace sidestep::config
