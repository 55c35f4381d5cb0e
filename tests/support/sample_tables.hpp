#pragma once

#include <random>

#include "sim/core/value.hpp"

namespace sidestep::test {

inline sim::Table table_with(std::initializer_list<std::pair<sim::KeyView, sim::Value>> entries) {
  sim::Table table;
  for (const auto& [key, value] : entries) table.set(key, value);
  return table;
}

/// A list of items that all differ.
inline sim::Table inventory_of(int count) {
  sim::Table items;
  for (int at = 1; at <= count; ++at) {
    items.set(at, table_with({{"name", "item " + std::to_string(at)}, {"count", at}}));
  }
  return items;
}

/// The same table without the marks of lists that have items, which is how a client has it.
inline sim::Table as_sent(const sim::Table& table) {
  if (table.empty()) return table;
  sim::Table sent;
  for (const auto& [key, value] : table) {
    sent.set(sim::view_of(key), value.table() != nullptr ? as_sent(*value.table()) : value);
  }
  return sent;
}

/// Sets or removes one thing, at any depth. Lists grow, shrink, get holes, and gain names.
inline void edit_at_random(sim::Table& table, std::mt19937& random, int depth = 0) {
  const auto below = [&](int count) { return static_cast<int>(random() % count); };
  const std::vector<sim::Key> keys{std::string(below(3), static_cast<char>('a' + below(4))),
                                   table.length() + 1, table.length(), below(6) - 1};
  table.edit(sim::view_of(keys[depth == 0 ? 0 : below(4)]), [&](sim::Value& value) {
    if (value.table() != nullptr && depth < 4 && below(8) != 0) {
      return edit_at_random(*value.table(), random, depth + 1);
    }
    sim::Table list;
    list.mark_as_list();
    const std::vector<sim::Value> values{sim::Value{},
                                         sim::Value{},
                                         below(3),
                                         false,
                                         list,
                                         sim::Table{},
                                         inventory_of(below(5)),
                                         std::string(below(90), 't')};
    value = values[below(8)];
  });
}

}  // namespace sidestep::test
