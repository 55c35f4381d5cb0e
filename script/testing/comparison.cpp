#include "script/testing/comparison.hpp"

#include <algorithm>
#include <charconv>

#include "sim/core/utf8.hpp"

namespace sidestep::script::lua {
namespace {

/// Four values and a path must fit in one error.
constexpr std::size_t kMostShownBytes = 200;

std::string quoted_text(std::string_view text) {
  const bool is_text = sim::is_utf8(text);
  std::string quoted = "\"";
  for (const char letter : text.substr(0, kMostShownBytes)) {
    const auto byte = static_cast<unsigned char>(letter);
    if (letter == '\n') {
      quoted += "\\n";
    } else if (byte < ' ' || byte == 0x7f || (byte > 0x7f && !is_text)) {
      quoted += concat({"\\", byte / 100, byte / 10 % 10, byte % 10});
    } else {
      if (letter == '"' || letter == '\\') quoted += '\\';
      quoted += letter;
    }
  }
  return quoted + '"';
}

std::string show_scalar(const sim::Value& scalar) {
  if (const bool* truth = scalar.boolean()) return *truth ? "true" : "false";
  if (const std::int64_t* integer = scalar.integer()) return std::to_string(*integer);
  if (const std::string* text = scalar.string()) return quoted_text(*text);
  if (scalar.is_nil()) return "nil";
  char digits[32];
  return {digits, std::to_chars(digits, std::end(digits), scalar.real()->number()).ptr};
}

bool is_plain_name(const Parcel& key) {
  constexpr std::string_view kLetters =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
  const std::string* text = key.scalar.string();
  return text != nullptr && !text->empty() && text->size() < kMostShownBytes &&
         text->front() > '9' && text->find_first_not_of(kLetters) == std::string::npos;
}

void append_shown(const Parcel& value, std::string& out) {
  if (value.kind == Parcel::Kind::kScalar) out += show_scalar(value.scalar);
  if (value.kind == Parcel::Kind::kFunction) out += "a function";
  if (value.kind == Parcel::Kind::kThing) {
    out += value.thing.text;
    if (value.thing.room > 0) out += concat({" (room ", value.thing.room + 1, ")"});
  }
  if (value.kind != Parcel::Kind::kTable) return;
  out += '{';
  std::int64_t next_item = 1;
  for (std::size_t at = 0; at < value.entries.size() && out.size() <= kMostShownBytes; at += 2) {
    const Parcel& key = value.entries[at];
    if (at > 0) out += ", ";
    if (key.scalar == sim::Value{next_item}) {
      ++next_item;
    } else {
      out += concat({show_key(key).substr(is_plain_name(key) ? 1 : 0), " = "});
    }
    append_shown(value.entries[at + 1], out);
  }
  out += '}';
}

/// A long double holds every integer and every float exactly.
std::optional<long double> exact_number(const sim::Value& value) {
  if (const std::int64_t* integer = value.integer()) return static_cast<long double>(*integer);
  if (const sim::Real* real = value.real()) return real->number();
  return std::nullopt;
}

bool are_same_leaves(const Parcel& one, const Parcel& other) {
  if (one.kind != other.kind) return false;
  if (one.kind != Parcel::Kind::kScalar) return fingerprint(one) == fingerprint(other);
  const std::optional<long double> number = exact_number(one.scalar);
  return number ? number == exact_number(other.scalar) : one.scalar == other.scalar;
}

std::string contrast(const Parcel& actual, const Parcel& expected) {
  std::string text = concat({"expected ", show(expected), ", but got ", show(actual)});
  const std::string* one = actual.scalar.string();
  const std::string* other = expected.scalar.string();
  if (one == nullptr || other == nullptr || show(actual) != show(expected)) return text;
  const auto same = std::ranges::mismatch(*one, *other).in1 - one->begin();
  return concat({text, ", which differ from byte ", same + 1});
}

struct ParcelDifference {
  std::string path;
  std::string contrast;
};

using EntriesByKey = std::map<std::string, const Parcel*>;

EntriesByKey entries_by_key(const Parcel& table) {
  EntriesByKey entries;
  for (std::size_t at = 0; at < table.entries.size(); at += 2) {
    entries[fingerprint(table.entries[at])] = &table.entries[at + 1];
  }
  return entries;
}

std::optional<ParcelDifference> first_difference(const Parcel& actual, const Parcel& expected) {
  if (actual.kind != Parcel::Kind::kTable || expected.kind != Parcel::Kind::kTable) {
    if (are_same_leaves(actual, expected)) return std::nullopt;
    return ParcelDifference{"", contrast(actual, expected)};
  }
  const Parcel nil;
  EntriesByKey unmatched = entries_by_key(actual);
  for (std::size_t at = 0; at < expected.entries.size(); at += 2) {
    const Parcel& key = expected.entries[at];
    const auto found = unmatched.extract(fingerprint(key));
    if (auto inner = first_difference(found ? *found.mapped() : nil, expected.entries[at + 1])) {
      inner->path.insert(0, show_key(key));
      return inner;
    }
  }
  for (std::size_t at = 0; !unmatched.empty() && at < actual.entries.size(); at += 2) {
    if (!unmatched.contains(fingerprint(actual.entries[at]))) continue;
    return ParcelDifference{show_key(actual.entries[at]), contrast(actual.entries[at + 1], nil)};
  }
  return std::nullopt;
}

}  // namespace

std::string show(const Parcel& value) {
  std::string text;
  append_shown(value, text);
  if (text.size() <= kMostShownBytes) return text;
  std::size_t end = kMostShownBytes;
  while (end > 0 && (text[end] & 0xC0) == 0x80) --end;
  return text.substr(0, end) + "...";
}

std::string show_key(const Parcel& key) {
  return is_plain_name(key) ? concat({".", *key.scalar.string()}) : concat({"[", show(key), "]"});
}

std::string fingerprint(const Parcel& key) {
  if (const std::string* text = key.scalar.string()) return concat({"\"", *text});
  if (key.kind == Parcel::Kind::kScalar) return show_scalar(key.scalar);
  if (key.kind == Parcel::Kind::kFunction) {
    return concat({"function ", reinterpret_cast<std::intptr_t>(key.function)});
  }
  std::string text = concat({"#", key.thing.room, " ", key.thing.team});
  for (const std::int64_t part : key.thing.handle) text += concat({" ", part});
  for (const Parcel& entry : key.entries) text += concat({"{", fingerprint(entry), "}"});
  return text;
}

std::optional<std::string> describe_difference(const Parcel& actual, const Parcel& expected) {
  const std::optional<ParcelDifference> difference = first_difference(actual, expected);
  if (!difference) return std::nullopt;
  if (difference->path.empty()) return difference->contrast;
  return concat({"at ", difference->path, ": ", difference->contrast,
                 "\nexpected: ", show(expected), "\nactual:   ", show(actual)});
}

}  // namespace sidestep::script::lua
