#include "sim/core/packed_table.hpp"

#include "sim/core/zigzag.hpp"

namespace sidestep::sim {
namespace {

/// Each key and value starts with one of these. That of a text is `kText` plus its length.
enum PackedTag : std::uint8_t { kFalse, kTrue, kInteger, kReal, kTable, kList, kEnd, kText };

constexpr unsigned kMoreDigits = 0x40;
constexpr unsigned kFirstEscape = 0x7E;

/// The low bytes of a round number's double are 0, and so cost nothing once they are the high ones.
std::uint64_t reversed_bytes(std::uint64_t bits) { return __builtin_bswap64(bits); }

void pack_number(std::uint64_t number, std::string& out) {
  for (; number >= kMoreDigits; number /= kMoreDigits) {
    out += static_cast<char>(kMoreDigits + number % kMoreDigits);
  }
  out += static_cast<char>(number);
}

void pack_text(std::string_view text, std::string& out) {
  pack_number(kText + text.size(), out);
  for (const char letter : text) {
    const unsigned byte = static_cast<std::uint8_t>(letter);
    if (byte >= kFirstEscape) out += static_cast<char>(kFirstEscape + byte / 0x80);
    out += static_cast<char>(byte % 0x80);
  }
}

void pack_integer(std::int64_t integer, std::string& out) {
  out.push_back(kInteger);
  pack_number(zigzag(integer), out);
}

void pack_value(const Value& value, std::string& out) {
  if (value.boolean()) {
    out.push_back(*value.boolean() ? kTrue : kFalse);
  } else if (value.integer()) {
    pack_integer(*value.integer(), out);
  } else if (value.real()) {
    out.push_back(kReal);
    pack_number(reversed_bytes(value.real()->bits), out);
  } else if (value.string()) {
    pack_text(*value.string(), out);
  } else if (const Table* table = value.table()) {
    out.push_back(table->is_marked_as_list() ? kList : kTable);
    for (const auto& [key, inner] : *table) {
      const auto* name = std::get_if<std::string>(&key);
      name ? pack_text(*name, out) : pack_integer(*std::get_if<std::int64_t>(&key), out);
      pack_value(inner, out);
    }
    out.push_back(kEnd);
  }
}

struct TableUnpacker {
  std::string_view left;
  bool ok = true;

  unsigned byte() {
    ok = ok && !left.empty() && static_cast<std::uint8_t>(left.front()) < 0x80;
    if (!ok) return 0;
    const unsigned taken = static_cast<std::uint8_t>(left.front());
    left.remove_prefix(1);
    return taken;
  }

  std::uint64_t number() {
    std::uint64_t sum = 0;
    for (int shift = 0; shift < 64; shift += 6) {
      const unsigned digit = byte();
      sum |= std::uint64_t{digit % kMoreDigits} << shift;
      if (digit < kMoreDigits) return sum;
    }
    ok = false;
    return 0;
  }

  std::string text(std::uint64_t length) {
    std::string read;
    while (ok && read.size() < length) {
      const unsigned first = byte();
      read += static_cast<char>(first < kFirstEscape ? first : (first % 2) * 0x80 + byte());
    }
    return read;
  }

  /// Nil at the end of a table.
  Value value(int depth) {
    const std::uint64_t tag = number();
    if (tag >= kText) return text(tag - kText);
    if (tag == kInteger) return unzigzag(number());
    if (tag == kReal) return Real{reversed_bytes(number())};
    if (tag == kEnd) return {};
    if (tag != kTable && tag != kList) return tag == kTrue;
    Table table;
    if (tag == kList) table.mark_as_list();
    ok = ok && depth < kMaxValueDepth - 1;  // It may be put in another.
    while (ok) {
      const Value key = value(depth + 1);
      if (key.is_nil()) break;
      ok = ok && (key.string() || key.integer());
      if (ok) table.set(key.string() ? KeyView{*key.string()} : *key.integer(), value(depth + 1));
    }
    return table;
  }
};

}  // namespace

std::string pack_table(const Table& table) {
  std::string bytes;
  if (!table.is_blank()) pack_value(table, bytes);
  return bytes;
}

std::optional<Table> unpack_table(std::string_view bytes) {
  if (bytes.empty()) return Table{};
  TableUnpacker unpacker{bytes};
  const Value value = unpacker.value(0);
  if (!unpacker.ok || !unpacker.left.empty() || !value.table()) return std::nullopt;
  return *value.table();
}

std::size_t packed_size(const Value& value) {
  constexpr std::size_t kHeavierThanAnyKilobyte = 1 << 16;
  if (value.weight() > kHeavierThanAnyKilobyte) return kHeavierThanAnyKilobyte;
  std::string bytes;
  pack_value(value, bytes);
  return bytes.size();
}

std::size_t packed_size(KeyView key, const Value& value) {
  if (value.is_nil()) return 0;
  const auto* name = std::get_if<std::string_view>(&key);
  return packed_size(name ? Value{std::string{*name}} : *std::get_if<std::int64_t>(&key)) +
         packed_size(value);
}

}  // namespace sidestep::sim
