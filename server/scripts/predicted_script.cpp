#include "server/scripts/predicted_script.hpp"

#include "protocol/values/value_codec.hpp"
#include "script/published.hpp"

namespace sidestep::server {
namespace {

constexpr std::size_t kMostPredictedBytes = 1 << 20;

sim::Table published_modules(const ScriptSource& predicted) {
  const script::Modules stored = stored_modules(predicted.modules, predicted.data);
  sim::Table modules;
  for (const auto& [file, text] : predicted.modules) {
    const script::ModuleFile opened = stored.open(file);
    const auto* data = std::get_if<sim::Value>(&opened);
    modules.set(file, data != nullptr ? *data : text);
  }
  return modules;
}

// By their text, so that no link or other spelling of a path gets past.
std::optional<std::string> find_leak(const ScriptSource& predicted, const ScriptSource& main) {
  if (main.text == blank_script("").text) return std::nullopt;
  if (predicted.text == main.text) return "it is the world's `script` too";
  for (const auto& [file, text] : predicted.modules) {
    if (text == main.text) return fmt::format("it requires {}, the world's `script`", file);
  }
  return std::nullopt;
}

std::optional<std::string> find_unsendable(const ScriptSource& predicted) {
  std::size_t bytes = predicted.text.size();
  for (const auto& [file, text] : predicted.modules) bytes += text.size();
  if (bytes > kMostPredictedBytes) {
    return fmt::format("with its modules it takes {} bytes, and a predicted script may take {}",
                       bytes, kMostPredictedBytes);
  }
  for (const auto& [file, data] : predicted.data) {
    if (data.depth() < protocol::kMaxWireDepth) continue;
    return fmt::format("{} nests {} deep, and a predicted script's data may nest {}", file,
                       data.depth(), protocol::kMaxWireDepth - 1);
  }
  return protocol::find_message_fault("modules", published_modules(predicted));
}

}  // namespace

void gather_predicted(const std::filesystem::path& file, ScriptSource& main, sim::World& world,
                      const script::Setup& setup) {
  ScriptSource predicted = gather_script(file, world, as_predicted(setup));
  std::optional<std::string> fault = find_leak(predicted, main);
  if (fault) *fault += ", which must not be sent to clients";
  if (!fault) fault = find_unsendable(predicted);
  if (fault) throw ScriptError{{{file.string()}, *fault}, predicted.looked_for};
  main.looked_for.insert(predicted.looked_for.begin(), predicted.looked_for.end());
  main.predicted = std::make_shared<const ScriptSource>(std::move(predicted));
}

sim::Table publish(const ScriptSource& predicted, const script::Setup& setup,
                   const sim::World& world) {
  return script::publish_script(predicted.file.filename().string(), predicted.text,
                                published_modules(predicted), setup, world);
}

}  // namespace sidestep::server
