#include "sim/core/value.hpp"

#include <algorithm>

#include "sim/core/random.hpp"
#include "sim/core/table_node.hpp"

namespace sidestep::sim {
namespace {

/// What a value or a key weighs before its contents. A constant, since `sizeof` varies.
constexpr std::size_t kSlotWeight = 40;

constexpr std::uint64_t kHashOfListMark = 0x9E3779B97F4A7C15;

const Value kNil;

std::uint64_t hash_pair(std::uint64_t first, std::uint64_t second) {
  return scramble(Random{first}.next() ^ second);
}

std::uint64_t hash_text(std::string_view text) {
  std::uint64_t hash = text.size();
  std::uint64_t word = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    word = word << 8 | static_cast<std::uint8_t>(text[at]);
    if (at % 8 == 7) hash = hash_pair(hash, word);
  }
  return hash_pair(hash, word);
}

std::uint64_t hash_key(KeyView key) {
  const auto* text = std::get_if<std::string_view>(&key);
  return text ? hash_text(*text) : static_cast<std::uint64_t>(*std::get_if<std::int64_t>(&key));
}

std::uint64_t hash_entry(std::uint64_t key_hash, const Value& value) {
  return value.is_nil() ? 0 : hash_pair(key_hash, value.hash());
}

}  // namespace

Value::Value(std::string text) : held_{Text{hash_text(text), std::move(text)}} {}

Value& Value::operator=(Value&& other) noexcept {
  // Taken out first, since `other` may be inside the table that this replaces.
  held_ = std::exchange(other.held_, {});
  return *this;
}

std::size_t Value::weight() const {
  if (table()) return table()->weight();
  return kSlotWeight + (string() ? string()->size() : 0);
}

std::uint64_t Value::hash() const {
  std::uint64_t bits = 0;
  if (boolean()) bits = *boolean() ? 1 : 0;
  if (integer()) bits = static_cast<std::uint64_t>(*integer());
  if (real()) bits = real()->bits;
  if (const Text* text = std::get_if<Text>(&held_)) bits = text->hash;
  if (table()) bits = table()->hash();
  return hash_pair(held_.index(), bits);
}

KeyView view_of(const Key& key) {
  if (const auto* text = std::get_if<std::string>(&key)) return std::string_view{*text};
  return *std::get_if<std::int64_t>(&key);
}

const Value& Table::get(KeyView key) const {
  const Entry* entry = root_ ? root_->find(key) : nullptr;
  return entry ? entry->value : kNil;
}

void Table::set(KeyView key, Value value) {
  edit(key, [&](Value& held) { held = std::move(value); });
}

void Table::edit_erased(KeyView key, void (*change)(void*, Value&), void* erased) {
  const std::uint64_t key_hash = hash_key(key);
  auto counted = [&](Value& value) {
    weight_ -= weight_of(key, value);
    hash_ -= hash_entry(key_hash, value);
    change(erased, value);
    weight_ += weight_of(key, value);
    hash_ += hash_entry(key_hash, value);
  };
  TableNode::edit(root_, key, std::ref(counted));
}

void Table::reorder(std::int64_t first, std::span<const std::int64_t> sources) {
  if (sources.empty()) return;
  const auto count = static_cast<std::int64_t>(sources.size());
  TableNode::edit_range(root_, first, first + count - 1, [&](std::span<Value* const> values) {
    std::vector<Value> old;
    old.reserve(values.size());
    for (Value* value : values) old.push_back(std::move(*value));
    for (std::size_t at = 0; at < values.size(); ++at) {
      *values[at] = std::move(old[static_cast<std::size_t>(sources[at] - first)]);
      hash_ -= hash_entry(hash_key(sources[at]), *values[at]);
      hash_ += hash_entry(hash_key(first + static_cast<std::int64_t>(at)), *values[at]);
    }
  });
}

const Table::Entry* Table::after(KeyView key) const {
  return root_ ? root_->run_after(key).data() : nullptr;
}

std::int64_t Table::length() const { return root_ ? root_->length() : 0; }

bool Table::is_list() const { return empty() ? marked_as_list_ : std::cmp_equal(length(), size()); }

void Table::mark_as_list() {
  if (!std::exchange(marked_as_list_, true)) hash_ += kHashOfListMark;
}

void Table::for_each_difference(
    const Table& other,
    const std::function<void(const Key&, const Value&, const Value&)>& visit) const {
  if (root_ == other.root_) return;
  Iterator here = begin();
  Iterator there = other.begin();
  while (here != end() || there != end()) {
    if (here == there) {
      here.run_ = root_->end_of_shared(*other.root_, view_of(here->key));
      there.run_ = here.run_;
      ++here;
      ++there;
    } else if (there == end() || (here != end() && here->key < there->key)) {
      visit(here->key, here->value, kNil);
      ++here;
    } else if (here == end() || there->key < here->key) {
      visit(there->key, kNil, there->value);
      ++there;
    } else {
      if (here->value != there->value) visit(here->key, here->value, there->value);
      ++here;
      ++there;
    }
  }
}

Table::Iterator Table::begin() const {
  return root_ ? Iterator{root_.get(), root_->first_run()} : Iterator{};
}

Table::Iterator Table::end() const { return {}; }

Table::Iterator& Table::Iterator::operator++() {
  run_ = run_.size() > 1 ? run_.subspan(1) : root_->run_after(view_of(run_.front().key));
  return *this;
}

std::size_t Table::size() const { return root_ ? root_->size() : 0; }

int Table::depth() const { return 1 + (root_ ? root_->deepest() : 0); }

std::size_t Table::weight() const { return 2 * kSlotWeight + weight_; }

std::size_t Table::weight_of(KeyView key, const Value& value) {
  const auto* text = std::get_if<std::string_view>(&key);
  return value.is_nil() ? 0 : kSlotWeight + (text ? text->size() : 0) + value.weight();
}

void Table::swap(Table& other) noexcept {
  root_.swap(other.root_);
  std::swap(weight_, other.weight_);
  std::swap(hash_, other.hash_);
  std::swap(marked_as_list_, other.marked_as_list_);
}

bool operator==(const Table& a, const Table& b) {
  if (a.hash_ != b.hash_) return false;
  bool is_same = true;
  a.for_each_difference(b, [&](const Key&, const Value&, const Value&) { is_same = false; });
  return is_same;
}

}  // namespace sidestep::sim
