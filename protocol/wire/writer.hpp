#pragma once

#include <string>
#include <vector>

#include "protocol/wire/field.hpp"
#include "sim/core/zigzag.hpp"

namespace sidestep::protocol::wire {

constexpr std::size_t varint_bytes(std::uint64_t number) {
  return (static_cast<std::size_t>(std::bit_width(number | 1)) + 6) / 7;
}

/// Appends fields to a message. In the order of their numbers, they make libprotobuf's own bytes.
class Writer {
 public:
  explicit Writer(std::string& out) : out_{&out} {}

  /// Leaves out a plain field that is zero or empty. A message is given as its bytes.
  template <Type type, Label label, class Value>
  void write(Field<type, label> field, const Value& value) {
    if constexpr (encoding_of(type) == Encoding::kLength) {
      const std::string_view bytes{value};
      if (label != Label::kPlain || !bytes.empty()) write_bytes(field.tag(), bytes);
    } else {
      const std::uint64_t bits = bits_of<type>(value);
      if (label != Label::kPlain || bits != 0) write_number(field.tag(), bits);
    }
  }

  /// Numbers are packed.
  template <Type type, class Item>
  void write(Field<type, Label::kRepeated> field, const std::vector<Item>& items) {
    const std::uint32_t tag = tag_of(field.number, Encoding::kLength);
    if (items.empty()) return;
    if constexpr (encoding_of(type) == Encoding::kLength) {
      for (const Item& item : items) write_bytes(tag, item);
    } else if constexpr (encoding_of(type) == Encoding::kVarint) {
      const std::size_t start = open(tag);
      for (const Item item : items) write_varint(bits_of<type>(item));
      close(start);
    } else {
      static_assert(sizeof(Item) == (type == Type::kFixed32 ? 4 : 8));
      write_bytes(tag, {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item)});
    }
  }

  /// Writes a message or some bytes, which `fill()` appends to the same string.
  template <Type type, Label label, class Fill>
    requires(encoding_of(type) == Encoding::kLength)
  void nest(Field<type, label> field, Fill fill) {
    const std::size_t start = open(field.tag());
    fill();
    close(start);
  }

  /// Writes a message for each item, whose fields `fill(item, writer)` appends.
  void nest_each(MessagesField field, const auto& items, auto fill) {
    for (const auto& item : items) nest(field, [&] { fill(item, *this); });
  }

  /// With no tag.
  void write_varint(std::uint64_t number);

 private:
  template <Type type, class Value>
  static std::uint64_t bits_of(Value value) {
    if constexpr (type == Type::kDouble) {
      return std::bit_cast<std::uint64_t>(value);
    } else if constexpr (type == Type::kSint32 || type == Type::kSint64) {
      return sim::zigzag(value);
    } else if constexpr (type == Type::kUint32) {
      return static_cast<std::uint32_t>(value);
    } else {
      return static_cast<std::uint64_t>(value);
    }
  }

  void write_number(std::uint32_t tag, std::uint64_t bits);
  void write_bytes(std::uint32_t tag, std::string_view bytes);
  /// Gives where the contents start, for `close` to put their length before them.
  std::size_t open(std::uint32_t tag);
  void close(std::size_t start);

  std::string* out_;
};

}  // namespace sidestep::protocol::wire
