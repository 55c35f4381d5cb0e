#include "protocol/journal/difference.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "protocol/journal/columns.hpp"
#include "protocol/journal/table_codec.hpp"
#include "protocol/journal/world_codec.hpp"

namespace sidestep::journal {
namespace {

std::string shown(const sim::Value& value) {
  if (value.boolean()) return *value.boolean() ? "true" : "false";
  if (value.integer()) return std::to_string(*value.integer());
  if (value.string()) return '"' + *value.string() + '"';
  if (!value.real()) return value.table() ? "a table" : "nil";
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), value.real()->number()).ptr};
}

std::string shown_key(const sim::Key& key) {
  const auto* name = std::get_if<std::string>(&key);
  return name ? '.' + *name : '[' + std::to_string(std::get<std::int64_t>(key)) + ']';
}

std::string shown_number(std::int64_t number, Cursor& cursor) {
  if (cursor.field("unsigned")) return std::to_string(static_cast<std::uint64_t>(number));
  return std::to_string(number);
}

/// Of a list's next element. Null if the list is not by entity.
sim::EntityId next_owner(Cursor& items) {
  for (const char* name : {"id", "entity", "walker"}) {
    if (Cursor* id = items.field(name)) {
      return {static_cast<std::uint32_t>(id->field("slot")->peek()),
              static_cast<std::uint32_t>(id->field("generation")->peek())};
    }
  }
  return {};
}

/// Reads the stored forms of two states side by side. Each function gives true at a difference, and
/// then puts its own step before the way to it.
struct DifferenceSearch {
  Difference found;

  bool end(std::string one, std::string other) {
    found.one = std::move(one);
    found.other = std::move(other);
    return true;
  }

  bool end_at_presence(bool one, bool other) {
    return end(one ? "present" : "absent", other ? "present" : "absent");
  }

  [[gnu::cold]] bool in_tables(const sim::Table& one, const sim::Table& other) {
    if (one == other) return false;
    const auto [mine, theirs] = std::ranges::mismatch(one, other);
    if (mine == one.end() && theirs == other.end()) {
      return one.is_marked_as_list() ? end("a list", "a table") : end("a table", "a list");
    }
    const bool mine_is_first =
        theirs == other.end() || (mine != one.end() && mine->key < theirs->key);
    const sim::Key& key = (mine_is_first ? mine : theirs)->key;
    found.field += shown_key(key);
    const sim::Value& first = one.get(sim::view_of(key));
    const sim::Value& second = other.get(sim::view_of(key));
    if (first.table() && second.table()) return in_tables(*first.table(), *second.table());
    return end(shown(first), shown(second));
  }

  bool in_field(Cursor& one, Cursor& other, const std::string& name) {
    if (!in_values(*one.field(name), *other.field(name))) return false;
    found.field.insert(0, '.' + name);
    return true;
  }

  bool in_lists(Cursor& one, Cursor& other) {
    const std::int64_t mine = one.number();
    const std::int64_t theirs = other.number();
    for (std::int64_t at = 0; at < std::max(mine, theirs); ++at) {
      const sim::EntityId owner = next_owner(*(at < mine ? one : other).field("items"));
      if (at >= mine || at >= theirs) {
        end_at_presence(at < mine, at < theirs);
      } else if (!in_values(*one.field("items"), *other.field("items"))) {
        continue;
      }
      if (!owner) found.field.insert(0, '[' + std::to_string(at) + ']');
      if (!found.entity) found.entity = owner;
      return true;
    }
    return false;
  }

  /// What a column holds tells what kind of value it is of; see journal.proto.
  [[gnu::cold]] bool in_values(Cursor& one, Cursor& other) {
    const stored::Column& column = one.column();
    if (!column.tables().empty()) {
      return in_tables(read_table(one.table()), read_table(other.table()));
    }
    if (!column.texts().empty()) {
      const std::string& mine = one.text();
      const std::string& theirs = other.text();
      return mine != theirs ? end(mine, theirs) : one.field(mine) && in_field(one, other, mine);
    }
    if (column.numbers().empty()) {
      return std::ranges::any_of(column.fields(), [&](const stored::Column& field) {
        return in_field(one, other, field.name());
      });
    }
    if (one.field("items") || other.field("items")) return in_lists(one, other);
    const std::int64_t mine = one.number();
    const std::int64_t theirs = other.number();
    if (one.field("value") || other.field("value")) {
      if (mine != theirs) return end_at_presence(mine != 0, theirs != 0);
      return mine != 0 && in_values(*one.field("value"), *other.field("value"));
    }
    return mine != theirs && end(shown_number(mine, one), shown_number(theirs, one));
  }
};

}  // namespace

std::optional<Difference> first_difference(const sim::WorldState& one,
                                           const sim::WorldState& other) {
  if (one == other) return std::nullopt;
  stored::Column mine;
  stored::Column theirs;
  write_state(one, mine, /*marks_unsigned=*/true);
  write_state(other, theirs);
  std::size_t bytes_left = 0;  // No list is built.
  Cursor my_cursor{mine, bytes_left};
  Cursor their_cursor{theirs, bytes_left};
  DifferenceSearch search;
  search.in_values(my_cursor, their_cursor);
  search.found.field.erase(0, 1);  // The dot before the first name.
  return search.found;
}

}  // namespace sidestep::journal
