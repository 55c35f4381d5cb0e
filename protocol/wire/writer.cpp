#include "protocol/wire/writer.hpp"

namespace sidestep::protocol::wire {

void Writer::write_varint(std::uint64_t number) {
  for (; number >= 0x80; number >>= 7) out_->push_back(static_cast<char>(number | 0x80));
  out_->push_back(static_cast<char>(number));
}

void Writer::write_number(std::uint32_t tag, std::uint64_t bits) {
  write_varint(tag);
  const auto encoding = static_cast<Encoding>(tag & 7);
  if (encoding == Encoding::kVarint) return write_varint(bits);
  out_->append(reinterpret_cast<const char*>(&bits), encoding == Encoding::kFixed32 ? 4 : 8);
}

void Writer::write_bytes(std::uint32_t tag, std::string_view bytes) {
  write_varint(tag);
  write_varint(bytes.size());
  out_->append(bytes);
}

// Most lengths take one byte. A longer one moves the contents along.
std::size_t Writer::open(std::uint32_t tag) {
  write_varint(tag);
  out_->push_back('\0');
  return out_->size();
}

void Writer::close(std::size_t start) {
  std::size_t length = out_->size() - start;
  if (length >= 0x80) out_->insert(start, varint_bytes(length) - 1, '\0');
  char* at = &(*out_)[start - 1];
  for (; length >= 0x80; length >>= 7) *at++ = static_cast<char>(length | 0x80);
  *at = static_cast<char>(length);
}

}  // namespace sidestep::protocol::wire
