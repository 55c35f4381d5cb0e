#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>

#include "protocol/netcode/packet.hpp"

namespace sidestep::protocol::netcode {

/// Opens every token and is signed with every packet. The NUL is part of it.
inline constexpr std::array<std::uint8_t, 13> kVersionInfo{"NETCODE 1.02"};

/// Writes little-endian fields, one after another, into a buffer that is known to be large enough.
class ByteWriter {
 public:
  explicit ByteWriter(Buffer out) : rest_{out} {}

  template <std::unsigned_integral Number>
  ByteWriter& number(Number value, std::size_t size = sizeof(Number)) {
    for (std::size_t i = 0; i < size; ++i) rest_[i] = static_cast<std::uint8_t>(value >> (8 * i));
    rest_ = rest_.subspan(size);
    return *this;
  }

  ByteWriter& bytes(Bytes value) {
    std::copy(value.begin(), value.end(), rest_.begin());
    rest_ = rest_.subspan(value.size());
    return *this;
  }

 private:
  Buffer rest_;
};

/// Reads what ByteWriter writes. Every layout has a fixed size, which the caller checks first.
class ByteReader {
 public:
  explicit ByteReader(Bytes in) : rest_{in} {}

  template <std::unsigned_integral Number>
  Number number(std::size_t size = sizeof(Number)) {
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < size; ++i) value |= std::uint64_t{rest_[i]} << (8 * i);
    rest_ = rest_.subspan(size);
    return static_cast<Number>(value);
  }

  template <std::size_t kSize>
  std::array<std::uint8_t, kSize> bytes() {
    std::array<std::uint8_t, kSize> value;
    std::copy_n(rest_.begin(), kSize, value.begin());
    rest_ = rest_.subspan(kSize);
    return value;
  }

 private:
  Bytes rest_;
};

}  // namespace sidestep::protocol::netcode
