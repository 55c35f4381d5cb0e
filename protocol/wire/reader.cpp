#include "protocol/wire/reader.hpp"

#include <algorithm>
#include <cstring>

namespace sidestep::protocol::wire {
namespace {

/// Of a tag, or a length.
constexpr std::size_t kMaxPrefixBytes = 5;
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
  if (!take_varint(kMaxPrefixBytes)) return false;
  tag_ = static_cast<std::uint32_t>(number_);
  if (tag_ >> 3 == 0) return false;
  const auto encoding = static_cast<Encoding>(tag_ & 7);
  switch (encoding) {
    case Encoding::kVarint:
      return take_varint();
    case Encoding::kLength:
      return take_varint(kMaxPrefixBytes) && take_bytes(number_);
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

bool Reader::take_varint(std::size_t most_bytes) {
  std::uint64_t number = 0;
  for (std::size_t at = 0; at < std::min(rest_.size(), most_bytes); ++at) {
    const auto byte = static_cast<std::uint8_t>(rest_[at]);
    number |= std::uint64_t{byte & 0x7FU} << (7 * at);
    if (byte >= 0x80) continue;
    number_ = number;
    rest_.remove_prefix(at + 1);
    return true;
  }
  return false;
}

bool Reader::take_bytes(std::uint64_t count) {
  if (count > rest_.size()) return false;
  bytes_ = {rest_.data(), static_cast<std::size_t>(count)};
  rest_.remove_prefix(bytes_.size());
  return true;
}

bool Reader::unpack_fixed(std::vector<std::uint32_t>& out) {
  if (bytes_.size() % sizeof(std::uint32_t) != 0) return fail();
  const std::size_t before = out.size();
  out.resize(before + bytes_.size() / sizeof(std::uint32_t));
  std::ranges::copy(bytes_, reinterpret_cast<char*>(out.data() + before));
  return true;
}

}  // namespace sidestep::protocol::wire
