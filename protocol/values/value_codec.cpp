#include "protocol/values/value_codec.hpp"

#include <algorithm>
#include <utility>

#include "protocol/proto/schema.hpp"
#include "protocol/wire/reader.hpp"
#include "protocol/wire/writer.hpp"

namespace sidestep::protocol {
namespace {

// A Protobuf parser refuses a whole message for one `string` that is not.
using sim::is_utf8;

// The fields of a map's entry. libprotobuf writes both, even when they are empty.
constexpr wire::Field<wire::Type::kString, wire::Label::kOptional> kEntryName{1};
constexpr wire::Field<wire::Type::kSint64, wire::Label::kOptional> kEntryNumber{1};
constexpr wire::MessageField kEntryValue{2};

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

bool is_sound_property(const sim::Table::Entry& entry) {
  const auto* name = std::get_if<std::string>(&entry.key);
  return name != nullptr && is_utf8(*name) && !find_value_fault(entry.value);
}

void encode_nested(const sim::Value& value, int depth_left, wire::Writer out);

void encode_entry(wire::MessagesField map, auto key_field, const auto& key, const sim::Value& value,
                  int depth_left, wire::Writer out) {
  out.nest(map, [&] {
    out.write(key_field, key);
    out.nest(kEntryValue, [&] { encode_nested(value, depth_left, out); });
  });
}

void encode_if_named(wire::MessagesField map, const sim::Table::Entry& entry, int depth_left,
                     wire::Writer out) {
  const auto* name = std::get_if<std::string>(&entry.key);
  if (name == nullptr || !is_utf8(*name)) return;
  encode_entry(map, kEntryName, *name, entry.value, depth_left, out);
}

void encode_table(const sim::Table& table, int depth_left, wire::Writer out) {
  if (table.is_list()) {
    return out.nest(schema::Value::list, [&] {
      for (const sim::Table::Entry& entry : table) {
        out.nest(schema::List::items, [&] { encode_nested(entry.value, depth_left, out); });
      }
    });
  }
  out.nest(schema::Value::table, [&] {
    for (const sim::Table::Entry& entry : table) {
      encode_if_named(schema::Table::fields, entry, depth_left, out);
    }
    for (const sim::Table::Entry& entry : table) {
      const auto* number = std::get_if<std::int64_t>(&entry.key);
      if (number == nullptr) break;
      encode_entry(schema::Table::numbered, kEntryNumber, *number, entry.value, depth_left, out);
    }
  });
}

void encode_nested(const sim::Value& value, int depth_left, wire::Writer out) {
  using Fields = schema::Value;
  if (value.boolean()) out.write(Fields::boolean, *value.boolean());
  if (value.integer()) out.write(Fields::integer, *value.integer());
  if (value.real()) out.write(Fields::real, value.real()->number());
  if (const std::string* text = value.string()) {
    is_utf8(*text) ? out.write(Fields::text, *text) : out.write(Fields::binary, *text);
  }
  if (value.table() && depth_left > 0) encode_table(*value.table(), depth_left - 1, out);
}

std::size_t field_bytes(const sim::Table::Entry& entry) {
  std::string bytes;
  encode_if_named(schema::Entity::properties, entry, kMaxWireDepth, wire::Writer{bytes});
  return bytes.size();
}

Decoded decode_nested(std::string_view bytes, int depth_left, sim::Value& out);

template <class Key>
Decoded decode_entry(std::string_view bytes, auto key_field, int depth_left, sim::Table& table) {
  Key key{};
  wire::Submessage held;
  wire::Reader in{bytes};
  while (in.next()) {
    in.read(key_field, key);
    in.read(kEntryValue, held);
  }
  if (!in.ok()) return Decoded::kDamaged;
  sim::Value value;
  const Decoded decoded = decode_nested(held.bytes(), depth_left, value);
  table.set(key, std::move(value));
  return decoded;
}

Decoded decode_list(std::string_view bytes, int depth_left, sim::Table& table) {
  Decoded decoded = Decoded::kOk;
  wire::Reader in{bytes};
  for (std::int64_t index = 0; decoded == Decoded::kOk && in.next();) {
    const auto item = in.get(schema::List::items);
    if (!item) continue;
    sim::Value value;
    decoded = decode_nested(*item, depth_left, value);
    table.set(++index, std::move(value));
  }
  if (table.empty()) table.mark_as_list();
  return in.ok() ? decoded : Decoded::kDamaged;
}

Decoded decode_table(std::string_view bytes, int depth_left, sim::Table& table) {
  Decoded decoded = Decoded::kOk;
  wire::Reader in{bytes};
  while (decoded == Decoded::kOk && in.next()) {
    if (const auto named = in.get(schema::Table::fields)) {
      decoded = decode_entry<std::string_view>(*named, kEntryName, depth_left, table);
    } else if (const auto numbered = in.get(schema::Table::numbered)) {
      decoded = decode_entry<std::int64_t>(*numbered, kEntryNumber, depth_left, table);
    }
  }
  return in.ok() ? decoded : Decoded::kDamaged;
}

/// Nothing unless the reader is at a member of Value that is no list or table.
std::optional<sim::Value> scalar_at(wire::Reader& in) {
  using Fields = schema::Value;
  if (const auto truth = in.get(Fields::boolean)) return sim::Value{*truth};
  if (const auto integer = in.get(Fields::integer)) return sim::Value{*integer};
  if (const auto real = in.get(Fields::real)) return sim::Value{sim::Real::from(*real)};
  if (const auto text = in.get(Fields::text)) return sim::Value{std::string{*text}};
  if (const auto binary = in.get(Fields::binary)) return sim::Value{std::string{*binary}};
  return std::nullopt;
}

// Each member of a `oneof` does away with the others.
Decoded decode_nested(std::string_view bytes, int depth_left, sim::Value& out) {
  out = {};
  wire::Submessage list;
  wire::Submessage table;
  wire::Reader in{bytes};
  while (in.next()) {
    if (in.read(schema::Value::list, list)) {
      table = {};
    } else if (in.read(schema::Value::table, table)) {
      list = {};
    } else if (std::optional<sim::Value> scalar = scalar_at(in)) {
      out = std::move(*scalar);
      list = table = {};
    }
  }
  if (!in.ok()) return Decoded::kDamaged;
  if (!list && !table) return Decoded::kOk;
  if (depth_left == 0) return Decoded::kTooDeep;
  out = sim::Table{};
  return list ? decode_list(list.bytes(), depth_left - 1, *out.table())
              : decode_table(table.bytes(), depth_left - 1, *out.table());
}

}  // namespace

std::optional<std::string> find_message_fault(std::string_view name, const sim::Value& value) {
  if (name.empty() || name.size() > kMaxMessageNameBytes || !is_utf8(name)) {
    return "a message's name must be from 1 to " + std::to_string(kMaxMessageNameBytes) +
           " bytes of UTF-8";
  }
  return find_value_fault(value);
}

std::optional<sim::Table> small_properties(const sim::Table& properties) {
  if (least_encoded_bytes(properties) > kMaxPropertyBytes) return std::nullopt;
  sim::Table shown;
  std::size_t bytes = 0;
  for (const sim::Table::Entry& entry : properties) {
    if (!is_sound_property(entry)) continue;
    bytes += field_bytes(entry);
    if (bytes > kMaxPropertyBytes) return std::nullopt;
    shown.set(sim::view_of(entry.key), entry.value);
  }
  return shown;
}

// Nothing weighs more for its bytes than an empty table in a list, at 120 for 4.
std::size_t least_encoded_bytes(const sim::Table& table) { return table.weight() / 32; }

void encode_value(const sim::Value& value, std::string& out, int depth) {
  encode_nested(value, depth, wire::Writer{out});
}

void encode_properties(std::uint32_t field, const sim::Table& properties, wire::Writer out) {
  for (const sim::Table::Entry& entry : properties) {
    encode_if_named({field}, entry, kMaxWireDepth, out);
  }
}

Decoded decode_value(std::string_view bytes, sim::Value& out, int depth) {
  return decode_nested(bytes, depth, out);
}

Decoded decode_property(std::string_view bytes, sim::Table& properties) {
  return decode_entry<std::string_view>(bytes, kEntryName, kMaxWireDepth, properties);
}

}  // namespace sidestep::protocol
