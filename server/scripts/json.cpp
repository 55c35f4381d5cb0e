#include "server/scripts/json.hpp"

#include <nlohmann/json.hpp>

#include "config/files/unicode.hpp"

namespace sidestep::server {
namespace {

sim::Value value_of_json(const nlohmann::json& node, int depth) {
  if (node.is_boolean()) return node.get<bool>();
  if (node.is_string()) return node.get<std::string>();
  const bool too_large = node.is_number_unsigned() && node.get<std::uint64_t>() > INT64_MAX;
  if (node.is_number_integer() && !too_large) return node.get<std::int64_t>();
  if (node.is_number()) return sim::Real::from(node.get<double>());
  if (node.is_null() || depth == sim::kMaxValueDepth) return {};
  sim::Table table;
  if (node.is_array() && node.empty()) table.mark_as_list();
  std::int64_t place = 0;
  for (const auto& [name, item] : node.items()) {
    table.set(node.is_array() ? sim::KeyView{++place} : name, value_of_json(item, depth + 1));
  }
  return table;
}

}  // namespace

std::string to_json(const sim::Value& value) {
  if (const bool* truth = value.boolean()) return *truth ? "true" : "false";
  if (const std::int64_t* integer = value.integer()) return std::to_string(*integer);
  if (const sim::Real* real = value.real()) return nlohmann::json(real->number()).dump();
  if (const std::string* text = value.string()) return config::json_quoted(*text);
  const sim::Table* table = value.table();
  if (table == nullptr) return "null";
  const bool is_array = table->is_list();
  std::string text{is_array ? '[' : '{'};
  for (const auto& [key, item] : *table) {
    if (text.size() > 1) text += ',';
    if (!is_array) {
      const auto* name = std::get_if<std::string>(&key);
      text += config::json_quoted(name ? *name : std::to_string(std::get<std::int64_t>(key))) + ':';
    }
    text += to_json(item);
  }
  return text + (is_array ? ']' : '}');
}

sim::Value from_json(std::string_view text) {
  const auto node = nlohmann::json::parse(text, nullptr, false);
  return node.is_discarded() ? sim::Value{} : value_of_json(node, 0);
}

}  // namespace sidestep::server
