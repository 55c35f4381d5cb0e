#include "server/simulation/command_memory.hpp"

namespace sidestep::server {
namespace {

constexpr std::string_view kCommandsKey = "commands";           // By their keys.
constexpr std::string_view kCommandOrderKey = "command_order";  // Those keys, by rising numbers.

sim::Value fingerprint_of(const Command& command) {
  const Digest digest = digest_of(command.value + '\0' + command.name);
  return std::string{digest.begin(), digest.end()};
}

sim::Table copy_of_table(const sim::Value& value) {
  return value.table() != nullptr ? *value.table() : sim::Table{};
}

}  // namespace

std::optional<RememberedCommand> recall_command(const sim::Table& host_data,
                                                const Command& command) {
  const sim::Table* commands = host_data.get(kCommandsKey).table();
  const sim::Table* earlier = commands != nullptr ? commands->get(command.key).table() : nullptr;
  if (earlier == nullptr) return std::nullopt;
  RememberedCommand found{.is_same = earlier->get("fingerprint") == fingerprint_of(command)};
  if (const std::string* answer = earlier->get("answer").string()) found.answer = *answer;
  return found;
}

void remember_command(sim::Table& host_data, const Command& command,
                      const std::optional<std::string>& answer) {
  sim::Table commands = copy_of_table(host_data.get(kCommandsKey));
  sim::Table order = copy_of_table(host_data.get(kCommandOrderKey));
  sim::Table entry;
  entry.set("fingerprint", fingerprint_of(command));
  if (answer) entry.set("answer", *answer);
  commands.set(command.key, std::move(entry));

  std::int64_t oldest = order.empty() ? 1 : std::get<std::int64_t>(order.begin()->key);
  order.set(oldest + std::ssize(order), command.key);
  for (;
       commands.size() > kMostCommandsRemembered || commands.weight() > kMostCommandBytesRemembered;
       ++oldest) {
    const std::string* key = order.get(oldest).string();
    if (key == nullptr) break;  // Only a forged journal has no such entry.
    commands.set(*key, {});
    order.set(oldest, {});
  }
  host_data.set(kCommandsKey, std::move(commands));
  host_data.set(kCommandOrderKey, std::move(order));
}

}  // namespace sidestep::server
