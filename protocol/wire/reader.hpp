#pragma once

#include <optional>
#include <string>
#include <vector>

#include "protocol/wire/field.hpp"
#include "sim/core/utf8.hpp"
#include "sim/core/zigzag.hpp"

namespace sidestep::protocol::wire {

/// Of a tag, or a length.
inline constexpr std::size_t kMaxPrefixBytes = 5;

/// Takes a varint off the front. False, with nothing changed, if none ends within `most_bytes`.
[[gnu::always_inline]] inline bool take_varint(std::string_view& from, std::size_t most_bytes,
                                               std::uint64_t& out) {
  std::uint64_t number = 0;
#pragma GCC unroll 10
  for (std::size_t at = 0; at < most_bytes; ++at) {
    if (at == from.size()) return false;
    const auto byte = static_cast<std::uint8_t>(from[at]);
    number |= std::uint64_t{byte & 0x7FU} << (7 * at);
    if (byte >= 0x80) continue;
    out = number;
    from.remove_prefix(at + 1);
    return true;
  }
  return false;
}

/// A field that holds one message. Protobuf reads several of them as one, laid end to end.
class Submessage {
 public:
  /// `part` must outlive this.
  void append(std::string_view part);

  explicit operator bool() const { return first_.has_value(); }
  /// Empty if it is absent, which reads as a message with no fields.
  [[nodiscard]] std::string_view bytes() const {
    return joined_.empty() ? first_.value_or(std::string_view{}) : joined_;
  }

 private:
  std::optional<std::string_view> first_;
  std::string joined_;
};

/// Reads one message's fields in the order in which they come. Any bytes are safe to give it.
///
///     Reader in{bytes};
///     while (in.next()) {
///       in.read(schema::Chat::text, text);
///       in.read(schema::Chat::entity, entity);
///     }
///     return in.ok();
///
/// Each `read` does nothing, and gives false, unless the reader is at that field. So a field that
/// is unknown or has another encoding is skipped, and of several values the last one stays.
class Reader {
 public:
  /// What is read as a `std::string_view` points into `message`.
  explicit Reader(std::string_view message) : rest_{message} {}

  /// Goes to the next field. False at the end, and after any damage.
  [[nodiscard]] bool next();
  /// False if the bytes so far were damaged.
  [[nodiscard]] bool ok() const { return ok_; }
  /// For damage that the caller finds, as inside a field's own message. Gives false.
  bool fail();

  /// The value, if the reader is at that field: the type's own C++ type, or a view of its bytes.
  template <Type type, Label label>
  [[nodiscard]] auto get(Field<type, label> field) {
    using Got = std::optional<decltype(value<type>())>;
    if (tag_ != field.tag() || (type == Type::kString && !sim::is_utf8(bytes_) && !fail()))
      return Got{};
    return Got{value<type>()};
  }

  template <Type type, Label label, class Out>
    requires(label != Label::kRepeated && type != Type::kMessage)
  bool read(Field<type, label> field, Out& out) {
    const auto got = get(field);
    if (got) out = *got;
    return got.has_value();
  }

  bool read(MessageField field, Submessage& out) {
    if (tag_ == field.tag()) out.append(bytes_);
    return tag_ == field.tag();
  }

  /// Appends to `out`. Numbers may be packed or not.
  template <Type type, class Item>
  bool read(Field<type, Label::kRepeated> field, std::vector<Item>& out) {
    // Most calls are for another field, and this much is small enough to be inlined.
    return tag_ >> 3 == field.number && append(field, out);
  }

 private:
  template <Type type, class Item>
  bool append(Field<type, Label::kRepeated> field, std::vector<Item>& out) {
    if (const auto got = get(field)) {
      out.emplace_back(*got);
      return true;
    }
    if constexpr (encoding_of(type) != Encoding::kLength) {
      if (tag_ == tag_of(field.number, Encoding::kLength)) return unpack<type>(out);
    }
    return false;
  }

  template <Type type>
  [[nodiscard]] auto value() const {
    const auto low = static_cast<std::uint32_t>(number_);
    if constexpr (type == Type::kBool) return number_ != 0;
    if constexpr (type == Type::kInt32) return static_cast<std::int32_t>(low);
    if constexpr (type == Type::kInt64) return static_cast<std::int64_t>(number_);
    if constexpr (type == Type::kUint32 || type == Type::kFixed32) return low;
    if constexpr (type == Type::kUint64) return number_;
    if constexpr (type == Type::kSint32) return static_cast<std::int32_t>(sim::unzigzag(low));
    if constexpr (type == Type::kSint64) return sim::unzigzag(number_);
    if constexpr (type == Type::kDouble) return std::bit_cast<double>(number_);
    if constexpr (type >= Type::kString) return bytes_;
  }

  template <Type type, class Item>
  bool unpack(std::vector<Item>& out) {
    if constexpr (type == Type::kFixed32) {
      return unpack_fixed(out);
    } else {
      static_assert(encoding_of(type) == Encoding::kVarint);
      for (Reader items{bytes_}; !items.rest_.empty(); out.emplace_back(items.value<type>())) {
        if (!items.take_number()) return fail();
      }
      return true;
    }
  }

  bool unpack_fixed(std::vector<std::uint32_t>& out);
  bool next_of_any_kind();
  bool take_field(int depth_left);
  bool take_number();
  bool take_bytes(std::uint64_t count);
  bool skip_group(int depth_left);

  std::string_view rest_;
  bool ok_ = true;
  std::uint32_t tag_ = 0;
  std::uint64_t number_ = 0;
  std::string_view bytes_;
};

}  // namespace sidestep::protocol::wire
