#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <unordered_map>
#include <utility>

#include "protocol/time.hpp"

namespace sidestep::protocol::netcode {

/// A hash map whose entries each have a deadline. No operation scans it.
template <class Name, class Value, class Hash = std::hash<Name>>
class ExpiringMap {
 public:
  [[nodiscard]] std::size_t size() const { return entries_.size(); }

  /// Null if absent.
  [[nodiscard]] Value* find(const Name& name) {
    const auto found = entries_.find(name);
    return found == entries_.end() ? nullptr : &found->second.value;
  }

  /// Replaces any entry of that name.
  void put(const Name& name, Value value, Time deadline) {
    erase(name);
    entries_.emplace(name, Entry{std::move(value), deadlines_.emplace(deadline, name)});
  }

  void erase(const Name& name) {
    const auto found = entries_.find(name);
    if (found == entries_.end()) return;
    deadlines_.erase(found->second.deadline);
    entries_.erase(found);
  }

  /// Removes the entries whose deadline has come, and tells `lapsed` the name of each.
  void expire(Time now, const auto& lapsed) {
    while (!deadlines_.empty() && deadlines_.begin()->first <= now) {
      lapsed(deadlines_.begin()->second);
      entries_.erase(deadlines_.begin()->second);
      deadlines_.erase(deadlines_.begin());
    }
  }

 private:
  using Deadlines = std::multimap<Time, Name>;
  struct Entry {
    Value value;
    typename Deadlines::iterator deadline;
  };

  std::unordered_map<Name, Entry, Hash> entries_;
  Deadlines deadlines_;
};

}  // namespace sidestep::protocol::netcode
