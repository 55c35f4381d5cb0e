#include "server/scripts/json.hpp"

#include <charconv>
#include <nlohmann/json.hpp>

#include "config/files/unicode.hpp"

namespace sidestep::server {
namespace {

enum class JsonKeys { kPlain, kExact };

/// The number in a key such as "[7]" or "[[7]".
std::optional<std::int64_t> bracketed_number(std::string_view key) {
  if (!key.starts_with('[') || !key.ends_with(']')) return std::nullopt;
  key.remove_prefix(key.find_first_not_of('['));
  key.remove_suffix(1);
  std::int64_t number = 0;
  std::from_chars(key.begin(), key.end(), number);
  return std::to_string(number) == key ? std::optional{number} : std::nullopt;
}

std::string json_key_of(const sim::Key& key, JsonKeys keys) {
  if (const auto* name = std::get_if<std::string>(&key)) {
    return keys == JsonKeys::kExact && bracketed_number(*name) ? '[' + *name : *name;
  }
  const std::string digits = std::to_string(std::get<std::int64_t>(key));
  return keys == JsonKeys::kExact ? '[' + digits + ']' : digits;
}

sim::KeyView key_of_json(std::string_view key, JsonKeys keys) {
  const auto number = keys == JsonKeys::kExact ? bracketed_number(key) : std::nullopt;
  if (!number) return key;
  return key.starts_with("[[") ? sim::KeyView{key.substr(1)} : *number;
}

sim::Value value_of_json(const nlohmann::json& node, JsonKeys keys, int depth = 0) {
  if (node.is_boolean()) return node.get<bool>();
  if (node.is_string()) return node.get<std::string>();
  const bool too_large = node.is_number_unsigned() && node.get<std::uint64_t>() > INT64_MAX;
  if (node.is_number_integer() && !too_large) return node.get<std::int64_t>();
  if (node.is_number()) return sim::Real::from(node.get<double>());
  if (node.is_null() || depth == sim::kMaxValueDepth) return {};
  sim::Table table;
  if (node.is_array() && (node.empty() || keys == JsonKeys::kExact)) table.mark_as_list();
  std::int64_t place = 0;
  for (const auto& [name, item] : node.items()) {
    table.set(node.is_array() ? sim::KeyView{++place} : key_of_json(name, keys),
              value_of_json(item, keys, depth + 1));
  }
  return table;
}

bool nests_deeper(const nlohmann::json& node, int depth) {
  if (!node.is_structured()) return false;
  return depth == 0 || std::any_of(node.begin(), node.end(), [&](const nlohmann::json& item) {
           return nests_deeper(item, depth - 1);
         });
}

void add_json(const sim::Value& value, JsonKeys keys, std::string& text);

void add_json(const sim::Table& table, JsonKeys keys, std::string& text) {
  const bool is_array = table.is_list();
  text += is_array ? '[' : '{';
  const std::size_t start = text.size();
  for (const auto& [key, item] : table) {
    if (text.size() > start) text += ',';
    if (!is_array) {
      config::append_json_quoted(text, json_key_of(key, keys));
      text += ':';
    }
    add_json(item, keys, text);
  }
  text += is_array ? ']' : '}';
}

void add_json(const sim::Value& value, JsonKeys keys, std::string& text) {
  if (const sim::Table* table = value.table()) {
    add_json(*table, keys, text);
  } else if (const std::string* string = value.string()) {
    config::append_json_quoted(text, *string);
  } else if (const std::int64_t* integer = value.integer()) {
    text += std::to_string(*integer);
  } else if (const sim::Real* real = value.real()) {
    text += nlohmann::json(real->number()).dump();
  } else if (const bool* truth = value.boolean()) {
    text += *truth ? "true" : "false";
  } else {
    text += "null";
  }
}

std::string json_of(const sim::Value& value, JsonKeys keys) {
  std::string text;
  add_json(value, keys, text);
  return text;
}

}  // namespace

std::string to_json(const sim::Value& value) { return json_of(value, JsonKeys::kPlain); }

sim::Value from_json(std::string_view text) {
  const auto node = nlohmann::json::parse(text, nullptr, false);
  return node.is_discarded() ? sim::Value{} : value_of_json(node, JsonKeys::kPlain);
}

std::string to_exact_json(const sim::Value& value) { return json_of(value, JsonKeys::kExact); }

std::optional<sim::Value> from_exact_json(std::string_view text) {
  const auto node = nlohmann::json::parse(text, nullptr, false);
  if (node.is_discarded() || nests_deeper(node, sim::kMaxValueDepth)) return std::nullopt;
  return value_of_json(node, JsonKeys::kExact);
}

}  // namespace sidestep::server
