#pragma once

#include <algorithm>
#include <concepts>

#include "protocol/netcode/packet.hpp"

namespace sidestep::protocol::netcode {

/// Opens every token and is signed with every packet. The NUL is part of it.
inline constexpr std::array<std::uint8_t, 13> kVersionInfo{"NETCODE 1.02"};

/// Writes little-endian fields, one after another, into a buffer that is known to be large enough.
struct ByteWriter {
  Buffer rest;

  template <std::unsigned_integral Number>
  ByteWriter& number(Number value, std::size_t size = sizeof(Number)) {
    for (std::size_t i = 0; i < size; ++i) rest[i] = static_cast<std::uint8_t>(value >> (8 * i));
    rest = rest.subspan(size);
    return *this;
  }

  ByteWriter& bytes(Bytes value) {
    std::copy(value.begin(), value.end(), rest.begin());
    rest = rest.subspan(value.size());
    return *this;
  }
};

/// Reads what ByteWriter writes. Every layout has a fixed size, which the caller checks first.
struct ByteReader {
  Bytes rest;

  template <std::unsigned_integral Number>
  Number number(std::size_t size = sizeof(Number)) {
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < size; ++i) value |= std::uint64_t{rest[i]} << (8 * i);
    rest = rest.subspan(size);
    return static_cast<Number>(value);
  }

  template <std::size_t kSize>
  std::array<std::uint8_t, kSize> bytes() {
    std::array<std::uint8_t, kSize> value;
    std::copy_n(rest.begin(), kSize, value.begin());
    rest = rest.subspan(kSize);
    return value;
  }
};

}  // namespace sidestep::protocol::netcode
