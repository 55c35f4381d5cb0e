// OpenSSL's, because libsodium's takes ten times as long over a map's megabytes of tiles.
#include "protocol/base64.hpp"

#include <openssl/evp.h>

#include <algorithm>

namespace sidestep::protocol {

std::string to_base64(std::span<const std::uint8_t> bytes) {
  std::string text((bytes.size() + 2) / 3 * 4, '\0');
  EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()), bytes.data(),
                  static_cast<int>(bytes.size()));
  return text;
}

std::optional<std::size_t> from_base64(std::string_view text, std::span<std::uint8_t> out) {
  if (text.empty()) return 0;
  // OpenSSL reads '=' as zero wherever it stands, and trims what is not a digit from the ends.
  const std::string_view padding = text.substr(std::min(text.find('='), text.size()));
  const std::size_t size = text.size() / 4 * 3;
  if (text.size() % 4 != 0 || size > out.size() || !std::string_view{"=="}.starts_with(padding) ||
      EVP_DecodeBlock(out.data(), reinterpret_cast<const unsigned char*>(text.data()),
                      static_cast<int>(text.size())) != static_cast<int>(size)) {
    return std::nullopt;
  }
  return size - padding.size();
}

std::optional<std::vector<std::uint8_t>> from_base64(std::string_view text) {
  std::vector<std::uint8_t> bytes(text.size() / 4 * 3);
  const std::optional<std::size_t> size = from_base64(text, bytes);
  if (!size) return std::nullopt;
  bytes.resize(*size);
  return bytes;
}

}  // namespace sidestep::protocol
