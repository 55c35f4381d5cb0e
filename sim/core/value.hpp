#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iterator>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace sidestep::sim {

/// Tables nest no deeper than this. Copying and hashing recurse, so whoever writes must see to it.
inline constexpr int kMaxValueDepth = 32;

/// A double that the world only stores, so it is the same on every machine.
struct Real {
  std::uint64_t bits = 0;

  static constexpr Real from(double number) { return {std::bit_cast<std::uint64_t>(number)}; }
  [[nodiscard]] constexpr double number() const { return std::bit_cast<double>(bits); }
  friend constexpr bool operator==(Real, Real) = default;
};

using Key = std::variant<std::int64_t, std::string>;
/// Looks up a key without copying it.
using KeyView = std::variant<std::int64_t, std::string_view>;

[[nodiscard]] KeyView view_of(const Key& key);

class Value;
class TableNode;

/// Values by key, in order: integers from the lowest, then strings by their bytes. Holds no nil.
/// Iterators, and pointers to its entries and values, last until it is next changed.
///
/// Reading or changing a key takes logarithmic time. Its size, depth, weight and hash take constant
/// time, and so does a copy, which shares what neither has changed and may go to another thread.
class Table {
 public:
  struct Entry;
  class Iterator;

  Table() = default;
  Table(const Table&) = default;
  Table(Table&& other) noexcept { swap(other); }
  /// By value, since `other` may be inside the table that this replaces.
  Table& operator=(Table other) noexcept {
    swap(other);
    return *this;
  }
  ~Table() = default;

  /// Nil if there is no such key.
  [[nodiscard]] const Value& get(KeyView key) const;
  /// Nil removes the key.
  void set(KeyView key, Value value);
  /// Calls `change(Value&)` on the key's value where it lies, which is nil if there is none. It
  /// must not use this table.
  template <class Change>
  void edit(KeyView key, Change change) {
    edit_erased(
        key, [](void* erased, Value& value) { (*static_cast<Change*>(erased))(value); },
        static_cast<void*>(&change));
  }
  /// Gives each key `first + i` the value that key `sources[i]` had. The sources must be those same
  /// keys in any order, and all be present.
  void reorder(std::int64_t first, std::span<const std::int64_t> sources);

  /// The first entry beyond `key`, which need not be present. Null at the end.
  [[nodiscard]] const Entry* after(KeyView key) const;
  /// The greatest n for which the keys 1 to n are all present.
  [[nodiscard]] std::int64_t length() const;
  /// Whether its keys are 1 to n. An empty table is a list only if it has been marked as one.
  [[nodiscard]] bool is_list() const;
  /// The mark is part of its value, and stays whatever is put in or taken out.
  void mark_as_list();
  [[nodiscard]] bool is_marked_as_list() const { return marked_as_list_; }
  /// Whether it is as a new one: empty, and with no mark.
  [[nodiscard]] bool is_blank() const { return empty() && !marked_as_list_; }

  [[nodiscard]] Iterator begin() const;
  [[nodiscard]] Iterator end() const;
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] bool empty() const { return root_ == nullptr; }

  /// As for a `Value` that holds this table.
  [[nodiscard]] int depth() const;
  [[nodiscard]] std::size_t weight() const;
  /// Of its entries, however they came there. The same on every machine.
  [[nodiscard]] std::uint64_t hash() const { return hash_; }
  /// What an entry adds to a table's weight: 0 if the value is nil.
  [[nodiscard]] static std::size_t weight_of(KeyView key, const Value& value);

  /// Calls `visit(key, here, there)`, in order, for each key whose values differ. One of the two
  /// may be nil. It passes quickly over what the tables share.
  void for_each_difference(
      const Table& other,
      const std::function<void(const Key&, const Value&, const Value&)>& visit) const;

  friend bool operator==(const Table& a, const Table& b);

 private:
  void edit_erased(KeyView key, void (*change)(void*, Value&), void* erased);
  void swap(Table& other) noexcept;

  std::shared_ptr<TableNode> root_;
  std::size_t weight_ = 0;  ///< A sum over the entries, as is `hash_`.
  std::uint64_t hash_ = 0;
  bool marked_as_list_ = false;
};

/// Plain data for a game's own use. It is a tree: no change to a copy shows in the original.
class Value {
 public:
  enum class Type : std::uint8_t { kNil, kBool, kInteger, kReal, kString, kTable };

  Value() = default;
  Value(bool truth) : held_{truth} {}
  Value(int integer) : held_{std::int64_t{integer}} {}
  Value(std::int64_t integer) : held_{integer} {}
  Value(Real real) : held_{real} {}
  Value(std::string text);
  Value(const char* text) : Value{std::string{text}} {}
  Value(Table table) : held_{std::move(table)} {}

  Value(const Value& other) = default;
  Value& operator=(const Value& other) { return *this = Value{other}; }
  Value(Value&& other) noexcept : held_{std::exchange(other.held_, {})} {}
  Value& operator=(Value&& other) noexcept;
  ~Value() = default;

  [[nodiscard]] Type type() const { return static_cast<Type>(held_.index()); }
  [[nodiscard]] bool is_nil() const { return type() == Type::kNil; }

  /// Each is null unless the value is of that type.
  [[nodiscard]] const bool* boolean() const { return std::get_if<bool>(&held_); }
  [[nodiscard]] const std::int64_t* integer() const { return std::get_if<std::int64_t>(&held_); }
  [[nodiscard]] const Real* real() const { return std::get_if<Real>(&held_); }
  [[nodiscard]] const std::string* string() const {
    const Text* held = std::get_if<Text>(&held_);
    return held != nullptr ? &held->text : nullptr;
  }
  [[nodiscard]] const Table* table() const { return std::get_if<Table>(&held_); }
  [[nodiscard]] Table* table() { return std::get_if<Table>(&held_); }

  /// How many tables nest here: 0 if it is no table.
  [[nodiscard]] int depth() const { return table() != nullptr ? table()->depth() : 0; }
  /// About how much memory it would take if it shared none, for budgets. The same on every machine.
  [[nodiscard]] std::size_t weight() const;
  /// The same on every machine. It takes constant time.
  [[nodiscard]] std::uint64_t hash() const;

  friend bool operator==(const Value&, const Value&) = default;

 private:
  struct Text {
    std::uint64_t hash;
    std::string text;
    friend bool operator==(const Text&, const Text&) = default;
  };

  std::variant<std::monostate, bool, std::int64_t, Real, Text, Table> held_;
};

struct Table::Entry {
  Key key;
  Value value;
  friend bool operator==(const Entry&, const Entry&) = default;
};

class Table::Iterator {
 public:
  using iterator_category = std::forward_iterator_tag;
  using value_type = Entry;
  using difference_type = std::ptrdiff_t;
  using pointer = const Entry*;
  using reference = const Entry&;

  Iterator() = default;

  const Entry& operator*() const { return run_.front(); }
  const Entry* operator->() const { return run_.data(); }
  Iterator& operator++();
  Iterator operator++(int) {
    const Iterator before = *this;
    ++*this;
    return before;
  }
  friend bool operator==(const Iterator& a, const Iterator& b) {
    return a.run_.data() == b.run_.data();
  }

 private:
  friend Table;
  Iterator(const TableNode* root, std::span<const Entry> run) : root_{root}, run_{run} {}

  const TableNode* root_ = nullptr;
  std::span<const Entry> run_;  ///< This entry, and those that follow it in memory.
};

}  // namespace sidestep::sim
