#include "protocol/wire/reader.hpp"

#include <cstring>

namespace sidestep::protocol::wire {
namespace {

constexpr std::size_t kMaxVarintBytes = 10;
/// As in libprotobuf.
constexpr int kMaxGroupDepth = 100;

}  // namespace

void Submessage::append(std::string_view part) {
  if (!first_) {
    first_ = part;
    return;
  }
  if (joined_.empty()) joined_ = *first_;
  joined_ += part;
}

bool Reader::next() {
  if (rest_.empty()) return false;
  // Most fields are a varint under a tag of one byte. They go the short way.
  tag_ = static_cast<std::uint8_t>(rest_.front());
  if (tag_ == 0 || (tag_ & 0x87) != 0) return next_of_any_kind();
  rest_.remove_prefix(1);
  return take_varint(rest_, kMaxVarintBytes, number_) || fail();
}

bool Reader::next_of_any_kind() {
  return (take_field(kMaxGroupDepth) && static_cast<Encoding>(tag_ & 7) != Encoding::kGroupEnd) ||
         fail();
}

bool Reader::fail() {
  rest_ = {};
  tag_ = 0;
  ok_ = false;
  return false;
}

bool Reader::take_field(int depth_left) {
  if (!take_varint(rest_, kMaxPrefixBytes, number_)) return false;
  tag_ = static_cast<std::uint32_t>(number_);
  if (tag_ >> 3 == 0) return false;
  const auto encoding = static_cast<Encoding>(tag_ & 7);
  switch (encoding) {
    case Encoding::kVarint:
      return take_number();
    case Encoding::kLength:
      return take_varint(rest_, kMaxPrefixBytes, number_) && take_bytes(number_);
    case Encoding::kFixed32:
    case Encoding::kFixed64:
      if (!take_bytes(encoding == Encoding::kFixed32 ? 4 : 8)) return false;
      number_ = 0;
      std::memcpy(&number_, bytes_.data(), bytes_.size());
      return true;
    case Encoding::kGroup:
      return depth_left > 0 && skip_group(depth_left - 1);
    case Encoding::kGroupEnd:
      return true;
  }
  return false;
}

// proto3 has no groups, so it is an unknown field.
bool Reader::skip_group(int depth_left) {
  const std::uint32_t number = tag_ >> 3;
  while (take_field(depth_left)) {
    if (static_cast<Encoding>(tag_ & 7) != Encoding::kGroupEnd) continue;
    const bool matches = tag_ >> 3 == number;
    tag_ = tag_of(number, Encoding::kGroup);
    return matches;
  }
  return false;
}

bool Reader::take_number() { return take_varint(rest_, kMaxVarintBytes, number_); }

bool Reader::take_bytes(std::uint64_t count) {
  if (count > rest_.size()) return false;
  bytes_ = rest_.substr(0, static_cast<std::size_t>(count));
  rest_.remove_prefix(bytes_.size());
  return true;
}

bool Reader::unpack_fixed(std::vector<std::uint32_t>& out) {
  if (bytes_.size() % sizeof(std::uint32_t) != 0) return fail();
  const std::size_t before = out.size();
  out.resize(before + bytes_.size() / sizeof(std::uint32_t));
  bytes_.copy(reinterpret_cast<char*>(out.data() + before), bytes_.size());
  return true;
}

}  // namespace sidestep::protocol::wire
