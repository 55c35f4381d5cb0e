#include "protocol/values/value_codec.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>
#include <vector>

namespace sidestep::protocol {
namespace {

/// A Protobuf parser refuses a whole packet for one string that is not.
bool is_utf8(std::string_view text) {
  constexpr std::array<std::uint32_t, 5> kLeastOfLength{0, 0, 0x80, 0x800, 0x10000};
  while (!text.empty()) {
    const auto lead = static_cast<std::uint8_t>(text.front());
    const auto length = static_cast<std::size_t>(std::countl_one(lead));
    if (length == 1 || length > 4 || length > text.size()) return false;
    std::uint32_t code = lead & 0x7FU >> length;
    for (std::size_t at = 1; at < length; ++at) {
      if ((text[at] & 0xC0) != 0x80) return false;
      code = code << 6 | (text[at] & 0x3F);
    }
    if (code < kLeastOfLength[length] || code > 0x10FFFF || code >> 11 == 0xD800 >> 11)
      return false;
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return true;
}

bool has_text_keys(const sim::Value& value) {
  return value.table() == nullptr || std::ranges::all_of(*value.table(), [](const auto& entry) {
           const auto* name = std::get_if<std::string>(&entry.key);
           return (name == nullptr || is_utf8(*name)) && has_text_keys(entry.value);
         });
}

std::optional<std::string> find_value_fault(const sim::Value& value) {
  if (value.depth() > kMaxWireDepth) {
    return "tables that are sent to clients nest at most " + std::to_string(kMaxWireDepth) +
           " deep";
  }
  if (!has_text_keys(value)) return "keys that are sent to clients must be UTF-8";
  return std::nullopt;
}

std::optional<std::string> find_field_fault(const sim::Table::Entry& entry) {
  const auto* name = std::get_if<std::string>(&entry.key);
  if (name == nullptr || !is_utf8(*name)) return "a property's name must be UTF-8 text";
  return find_value_fault(entry.value);
}

std::size_t field_bytes(const sim::Table::Entry& entry) {
  v1::Table table;
  write_value(entry.value, (*table.mutable_fields())[std::get<std::string>(entry.key)]);
  return table.ByteSizeLong();
}

void write_nested(const sim::Value& value, int depth_left, v1::Value& out);

void write_table(const sim::Table& table, int depth_left, v1::Value& out) {
  if (!table.empty() && std::cmp_equal(table.length(), table.size())) {
    for (const auto& entry : table) {
      write_nested(entry.value, depth_left, *out.mutable_list()->add_items());
    }
    return;
  }
  v1::Table& data = *out.mutable_table();
  for (const auto& [key, value] : table) {
    if (const auto* number = std::get_if<std::int64_t>(&key)) {
      write_nested(value, depth_left, (*data.mutable_numbered())[*number]);
    } else if (const auto& name = std::get<std::string>(key); is_utf8(name)) {
      write_nested(value, depth_left, (*data.mutable_fields())[name]);
    }
  }
}

void write_nested(const sim::Value& value, int depth_left, v1::Value& out) {
  if (value.boolean()) out.set_boolean(*value.boolean());
  if (value.integer()) out.set_integer(*value.integer());
  if (value.real()) out.set_real(value.real()->number());
  if (const std::string* text = value.string()) {
    is_utf8(*text) ? out.set_text(*text) : out.set_binary(*text);
  }
  if (value.table() && depth_left > 0) write_table(*value.table(), depth_left - 1, out);
}

std::optional<sim::Value> read_nested(const v1::Value& data, int depth_left);

/// In the table's own order, so that each entry goes on its end and many cost no more than a sort.
template <class Map>
bool read_entries(const Map& map, int depth_left, sim::Table& table) {
  std::vector<const typename Map::value_type*> entries;
  entries.reserve(map.size());
  for (const auto& entry : map) entries.push_back(&entry);
  std::ranges::sort(entries, [](const auto* a, const auto* b) { return a->first < b->first; });
  for (const auto* entry : entries) {
    std::optional<sim::Value> value = read_nested(entry->second, depth_left);
    if (!value) return false;
    table.set(entry->first, std::move(*value));
  }
  return true;
}

std::optional<sim::Value> read_table(const v1::Value& data, int depth_left) {
  sim::Table table;
  std::int64_t index = 0;
  for (const v1::Value& item : data.list().items()) {
    std::optional<sim::Value> value = read_nested(item, depth_left);
    if (!value) return std::nullopt;
    table.set(++index, std::move(*value));
  }
  if (!read_entries(data.table().numbered(), depth_left, table) ||
      !read_entries(data.table().fields(), depth_left, table)) {
    return std::nullopt;
  }
  return sim::Value{std::move(table)};
}

std::optional<sim::Value> read_nested(const v1::Value& data, int depth_left) {
  switch (data.kind_case()) {
    case v1::Value::kBoolean:
      return sim::Value{data.boolean()};
    case v1::Value::kInteger:
      return sim::Value{data.integer()};
    case v1::Value::kReal:
      return sim::Value{sim::Real::from(data.real())};
    case v1::Value::kText:
      return sim::Value{data.text()};
    case v1::Value::kBinary:
      return sim::Value{data.binary()};
    case v1::Value::kList:
    case v1::Value::kTable:
      return depth_left > 0 ? read_table(data, depth_left - 1) : std::nullopt;
    case v1::Value::KIND_NOT_SET:
      break;
  }
  return sim::Value{};
}

}  // namespace

std::optional<std::string> find_message_fault(std::string_view name, const sim::Value& value) {
  if (name.empty() || name.size() > kMaxMessageNameBytes || !is_utf8(name)) {
    return "a message's name must be from 1 to " + std::to_string(kMaxMessageNameBytes) +
           " bytes of UTF-8";
  }
  return find_value_fault(value);
}

std::optional<std::string> find_properties_fault(const sim::Table& properties) {
  std::size_t bytes = 0;
  for (const sim::Table::Entry& entry : properties) {
    if (std::optional<std::string> fault = find_field_fault(entry)) return fault;
    bytes += field_bytes(entry);
  }
  if (bytes <= kMaxPropertyBytes) return std::nullopt;
  return "an entity's properties would take " + std::to_string(bytes) +
         " bytes of a snapshot, and may take " + std::to_string(kMaxPropertyBytes) +
         "; send what is large in a message";
}

sim::Table shown_properties(const sim::Table& properties) {
  sim::Table shown;
  std::size_t space = kMaxPropertyBytes;
  for (const sim::Table::Entry& entry : properties) {
    if (find_field_fault(entry)) continue;
    const std::size_t bytes = field_bytes(entry);
    if (bytes > space) continue;
    space -= bytes;
    shown.set(sim::view_of(entry.key), entry.value);
  }
  return shown;
}

void write_value(const sim::Value& value, v1::Value& out) {
  write_nested(value, kMaxWireDepth, out);
}

void write_fields(const sim::Table& table, Fields& out) {
  for (const auto& [key, value] : table) {
    const auto* name = std::get_if<std::string>(&key);
    if (name != nullptr && is_utf8(*name)) write_value(value, out[*name]);
  }
}

std::optional<sim::Value> read_value(const v1::Value& data) {
  return read_nested(data, kMaxWireDepth);
}

std::optional<sim::Table> read_fields(const Fields& data) {
  sim::Table table;
  if (!read_entries(data, kMaxWireDepth, table)) return std::nullopt;
  return table;
}

}  // namespace sidestep::protocol
