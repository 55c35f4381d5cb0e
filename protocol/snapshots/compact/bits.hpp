#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "sim/core/zigzag.hpp"

// Streams of bits, from the lowest of each byte up. docs/compact-snapshots.md defines the codes.
namespace sidestep::protocol::compact {

static_assert(std::endian::native == std::endian::little);

using sim::unzigzag;
using sim::zigzag;

constexpr std::uint64_t lowest_bits(std::uint64_t value, int count) {
  return value & ((std::uint64_t{1} << count) - 1);
}

/// Appends to a string, which is complete after `pad`.
class BitWriter {
 public:
  explicit BitWriter(std::string& out) : out_{&out}, start_{out.size()} {}

  /// The lowest `count` bits, which is at most 32.
  void write(std::uint64_t value, int count) {
    waiting_ |= lowest_bits(value, count) << waiting_count_;
    waiting_count_ += count;
    if (waiting_count_ < 32) return;
    out_->append(reinterpret_cast<const char*>(&waiting_), 4);
    waiting_ >>= 32;
    waiting_count_ -= 32;
  }

  /// Gives the flag back.
  bool write_flag(bool flag) {
    write(flag ? 1 : 0, 1);
    return flag;
  }

  /// An exponential Golomb code, which suits numbers of about `order` bits.
  void write_golomb(std::uint32_t number, int order) {
    const std::uint64_t shifted = number + (std::uint64_t{1} << order);
    const int digits = static_cast<int>(std::bit_width(shifted)) - 1;
    const int zeros = digits - order;
    if (zeros + digits < 32) return write((shifted << 1 | 1) << zeros, zeros + 1 + digits);
    write(0, zeros);
    write(1, 1);
    write(shifted, digits);
  }

  void write_signed(int number, int order) {
    write_golomb(static_cast<std::uint32_t>(zigzag(number)), order);
  }

  /// Its length and then its digits, which suits numbers of no usual size.
  void write_number(std::uint64_t number) {
    const auto length = static_cast<int>(std::bit_width(number));
    write_golomb(length, 1);
    const int digits = std::max(length - 1, 0);
    write(number, std::min(digits, 32));
    if (digits > 32) write(number >> 32, digits - 32);
  }

  /// The first `count` bits of what another writer has written.
  void copy(std::string_view bytes, int count) {
    for (const char byte : bytes) {
      write(static_cast<std::uint8_t>(byte), std::min(count, 8));
      count -= 8;
    }
  }

  void write_bytes(std::string_view bytes) {
    write_golomb(static_cast<std::uint32_t>(bytes.size()), 3);
    if (bytes.empty()) return;
    pad();
    out_->append(bytes);
  }

  /// Fills the last byte with zeros.
  void pad() {
    out_->append(reinterpret_cast<const char*>(&waiting_), (waiting_count_ + 7) / 8);
    waiting_ = 0;
    waiting_count_ = 0;
  }

  /// How many bits it has written.
  [[nodiscard]] std::size_t size() const { return 8 * (out_->size() - start_) + waiting_count_; }

 private:
  std::string* out_;
  std::size_t start_;
  std::uint64_t waiting_ = 0;
  int waiting_count_ = 0;
};

/// Any bytes are safe to give it. After any damage it reads only zeros.
class BitReader {
 public:
  explicit BitReader(std::string_view bytes) : bytes_{bytes} {}

  /// `count` is at most 32.
  std::uint32_t read(int count) {
    const std::uint64_t bits = peek();
    skip(count);
    return ok_ ? static_cast<std::uint32_t>(lowest_bits(bits, count)) : 0;
  }

  bool read_flag() { return read(1) != 0; }

  std::uint32_t read_golomb(int order) {
    const int zeros = std::countr_zero(peek());
    if (!expect(zeros + order <= 32)) return 0;
    skip(zeros + 1);
    const int digits = zeros + order;
    const std::uint64_t number =
        (std::uint64_t{1} << digits) + read(digits) - (std::uint64_t{1} << order);
    return expect(number <= UINT32_MAX) ? static_cast<std::uint32_t>(number) : 0;
  }

  int read_signed(int order) { return static_cast<int>(unzigzag(read_golomb(order))); }

  std::uint64_t read_number() {
    const std::uint32_t length = read_golomb(1);
    if (length == 0 || !expect(length <= 64)) return 0;
    const int digits = static_cast<int>(length) - 1;
    const std::uint64_t low = read(std::min(digits, 32));
    const std::uint64_t high = read(std::max(digits - 32, 0));
    return std::uint64_t{1} << digits | high << 32 | low;
  }

  std::string_view read_bytes() {
    const std::size_t size = read_golomb(3);
    if (size == 0) return {};
    const std::string_view from = rest();
    if (!expect(size <= from.size())) return {};
    position_ = 8 * (bytes_.size() - from.size() + size);
    return from.substr(0, size);
  }

  /// The whole bytes that are left.
  [[nodiscard]] std::string_view rest() const { return bytes_.substr((position_ + 7) / 8); }

  /// For damage that the caller finds. Gives `ok`.
  bool expect(bool sound) {
    ok_ = ok_ && sound;
    return ok_;
  }
  [[nodiscard]] bool ok() const { return ok_; }

 private:
  /// At least 57 bits.
  [[nodiscard]] std::uint64_t peek() const {
    const std::size_t at = position_ / 8;
    std::uint64_t bits = 0;
    if (bytes_.size() - at >= sizeof bits) {
      std::memcpy(&bits, bytes_.data() + at, sizeof bits);
    } else {
      for (std::size_t next = bytes_.size(); next > at; --next) {
        bits = bits << 8 | static_cast<std::uint8_t>(bytes_[next - 1]);
      }
    }
    return bits >> position_ % 8;
  }

  void skip(int count) {
    if (expect(position_ + count <= 8 * bytes_.size())) position_ += count;
  }

  std::string_view bytes_;
  std::size_t position_ = 0;
  bool ok_ = true;
};

}  // namespace sidestep::protocol::compact
