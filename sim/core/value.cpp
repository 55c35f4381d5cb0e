#include "sim/core/value.hpp"

#include <algorithm>

namespace sidestep::sim {
namespace {

/// What a value or a key weighs before its contents. A constant, since `sizeof` varies.
constexpr std::size_t kSlotWeight = 40;

const Value kNil;

}  // namespace

Value::Value(Table table) : held_{std::make_shared<Table>(std::move(table))} {}

Value::Value(const Value& other) : held_{other.held_} {
  if (auto* table = std::get_if<std::shared_ptr<Table>>(&held_)) {
    *table = std::make_shared<Table>(**table);
  }
}

Value& Value::operator=(Value&& other) noexcept {
  // Taken out first, since `other` may be inside the table that this replaces.
  held_ = std::exchange(other.held_, {});
  return *this;
}

std::shared_ptr<const Table> Value::share_table() const {
  const auto* table = std::get_if<std::shared_ptr<Table>>(&held_);
  return table ? *table : nullptr;
}

std::shared_ptr<Table> Value::share_table() {
  const auto* table = std::get_if<std::shared_ptr<Table>>(&held_);
  return table ? *table : nullptr;
}

int Value::depth() const { return table() ? table()->depth() : 0; }

std::size_t Value::weight() const {
  if (table()) return table()->weight();
  return kSlotWeight + (string() ? string()->size() : 0);
}

bool operator==(const Value& a, const Value& b) {
  return a.table() && b.table() ? *a.table() == *b.table() : a.held_ == b.held_;
}

KeyView view_of(const Key& key) {
  if (const auto* text = std::get_if<std::string>(&key)) return std::string_view{*text};
  return *std::get_if<std::int64_t>(&key);
}

const Value& Table::get(KeyView key) const {
  const std::size_t index = count_before(key);
  return has_at(index, key) ? entries_[index].value : kNil;
}

Value* Table::find(KeyView key) {
  const std::size_t index = count_before(key);
  return has_at(index, key) ? &entries_[index].value : nullptr;
}

void Table::set(KeyView key, Value value) {
  const std::size_t index = count_before(key);
  const auto place = entries_.begin() + static_cast<std::ptrdiff_t>(index);
  if (!has_at(index, key)) {
    if (value.is_nil()) return;
    const auto* text = std::get_if<std::string_view>(&key);
    Key own = text ? Key{std::string{*text}} : Key{*std::get_if<std::int64_t>(&key)};
    entries_.insert(place, {std::move(own), std::move(value)});
  } else if (value.is_nil()) {
    entries_.erase(place);
  } else {
    place->value = std::move(value);
  }
}

const Table::Entry* Table::after(KeyView key) const {
  std::size_t index = count_before(key);
  if (has_at(index, key)) ++index;
  return index < entries_.size() ? &entries_[index] : nullptr;
}

std::int64_t Table::length() const {
  const Entry* first = entries_.data() + count_before(std::int64_t{1});
  const auto is_in_sequence = [&](const Entry& entry) {
    return view_of(entry.key) == KeyView{std::int64_t{&entry - first + 1}};
  };
  return std::partition_point(first, entries_.data() + entries_.size(), is_in_sequence) - first;
}

int Table::depth() const {
  int deepest = 0;
  for (const Entry& entry : entries_) deepest = std::max(deepest, entry.value.depth());
  return deepest + 1;
}

std::size_t Table::weight() const {
  std::size_t total = 2 * kSlotWeight;
  for (const auto& [key, value] : entries_) {
    const auto* text = std::get_if<std::string>(&key);
    total += kSlotWeight + (text ? text->size() : 0) + value.weight();
  }
  return total;
}

std::size_t Table::count_before(KeyView key) const {
  const auto is_before = [&](const Entry& entry) { return view_of(entry.key) < key; };
  return std::ranges::partition_point(entries_, is_before) - entries_.begin();
}

bool Table::has_at(std::size_t index, KeyView key) const {
  return index < entries_.size() && view_of(entries_[index].key) == key;
}

}  // namespace sidestep::sim
