#include "server/scripts/json.hpp"

#include <nlohmann/json.hpp>

namespace sidestep::server {
namespace {

sim::Value value_of_json(const nlohmann::json& json, int depth) {
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_string()) return json.get<std::string>();
  const bool too_large = json.is_number_unsigned() && json.get<std::uint64_t>() > INT64_MAX;
  if (json.is_number_integer() && !too_large) return json.get<std::int64_t>();
  if (json.is_number()) return sim::Real::from(json.get<double>());
  if (json.is_null() || depth == sim::kMaxValueDepth) return {};
  sim::Table table;
  std::int64_t place = 0;
  for (const auto& [name, item] : json.items()) {
    table.set(json.is_array() ? sim::KeyView{++place} : name, value_of_json(item, depth + 1));
  }
  return table;
}

}  // namespace

std::string to_json(const sim::Value& value) {
  if (const bool* truth = value.boolean()) return *truth ? "true" : "false";
  if (const std::int64_t* integer = value.integer()) return std::to_string(*integer);
  if (const sim::Real* real = value.real()) return nlohmann::json(real->number()).dump();
  if (const std::string* text = value.string()) return json_string(*text);
  const sim::Table* table = value.table();
  if (table == nullptr) return "null";
  const bool is_array = !table->empty() && table->length() == std::ssize(*table);
  std::string json{is_array ? '[' : '{'};
  for (const auto& [key, item] : *table) {
    if (json.size() > 1) json += ',';
    if (!is_array) {
      const auto* name = std::get_if<std::string>(&key);
      json += json_string(name ? *name : std::to_string(std::get<std::int64_t>(key))) + ':';
    }
    json += to_json(item);
  }
  return json + (is_array ? ']' : '}');
}

std::string json_string(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

sim::Value from_json(std::string_view text) {
  const auto json = nlohmann::json::parse(text, nullptr, false);
  return json.is_discarded() ? sim::Value{} : value_of_json(json, 0);
}

}  // namespace sidestep::server
