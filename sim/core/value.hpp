#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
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

class Table;

/// Plain data for a game's own use. It is a tree: copying a value copies all its tables.
class Value {
 public:
  enum class Type : std::uint8_t { kNil, kBool, kInteger, kReal, kString, kTable };

  Value() = default;
  Value(bool truth) : held_{truth} {}
  Value(int integer) : held_{std::int64_t{integer}} {}
  Value(std::int64_t integer) : held_{integer} {}
  Value(Real real) : held_{real} {}
  Value(std::string text) : held_{std::move(text)} {}
  Value(const char* text) : held_{std::string{text}} {}
  Value(Table table);

  Value(const Value& other);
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
  [[nodiscard]] const std::string* string() const { return std::get_if<std::string>(&held_); }
  [[nodiscard]] const Table* table() const { return share_table().get(); }
  [[nodiscard]] Table* table() { return share_table().get(); }

  /// A handle that follows the table as its parent grows and shrinks. Once the table is replaced
  /// or its owner is gone, the handle is still safe, but no longer reaches the world.
  [[nodiscard]] std::shared_ptr<const Table> share_table() const;
  [[nodiscard]] std::shared_ptr<Table> share_table();

  /// How many tables nest here: 0 if it is no table.
  [[nodiscard]] int depth() const;
  /// About how much memory it takes, for budgets. The same on every machine.
  [[nodiscard]] std::size_t weight() const;

  friend bool operator==(const Value& a, const Value& b);

 private:
  std::variant<std::monostate, bool, std::int64_t, Real, std::string, std::shared_ptr<Table>> held_;
};

using Key = std::variant<std::int64_t, std::string>;
/// Looks up a key without copying it.
using KeyView = std::variant<std::int64_t, std::string_view>;

[[nodiscard]] KeyView view_of(const Key& key);

/// Values by key, in order: integers from the lowest, then strings by their bytes. Holds no nil.
/// Pointers to its entries and values last until it is next changed.
class Table {
 public:
  struct Entry {
    Key key;
    Value value;
    friend bool operator==(const Entry&, const Entry&) = default;
  };

  /// Nil if there is no such key.
  [[nodiscard]] const Value& get(KeyView key) const;
  /// Null if there is no such key. Use `set` to make the value nil.
  [[nodiscard]] Value* find(KeyView key);
  /// Nil removes the key.
  void set(KeyView key, Value value);

  /// The first entry beyond `key`, which need not be present. Null at the end.
  [[nodiscard]] const Entry* after(KeyView key) const;
  /// The greatest n for which the keys 1 to n are all present.
  [[nodiscard]] std::int64_t length() const;

  [[nodiscard]] std::vector<Entry>::const_iterator begin() const { return entries_.begin(); }
  [[nodiscard]] std::vector<Entry>::const_iterator end() const { return entries_.end(); }
  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  [[nodiscard]] bool empty() const { return entries_.empty(); }

  /// As for a `Value` that holds this table.
  [[nodiscard]] int depth() const;
  [[nodiscard]] std::size_t weight() const;

  friend bool operator==(const Table&, const Table&) = default;

 private:
  [[nodiscard]] std::size_t count_before(KeyView key) const;
  [[nodiscard]] bool has_at(std::size_t index, KeyView key) const;

  std::vector<Entry> entries_;
};

}  // namespace sidestep::sim
