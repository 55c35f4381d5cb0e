// libsodium's crypto_aead_chacha20poly1305_ietf_* make one pass of the cipher for the tag's key and
// another for the text, and use vector instructions only on whole runs of 256 bytes. Game packets
// are short, so one pass over both, rounded up to a whole run, takes about half the time. The tests
// compare the two byte for byte at every length.
#include "protocol/netcode/cipher.hpp"

#include <sodium.h>

#include <stdexcept>

#include "protocol/netcode/bytes.hpp"

namespace sidestep::protocol::netcode {
namespace {

constexpr std::size_t kBlockBytes = 64;
constexpr std::size_t kRunBytes = 4 * kBlockBytes;

constexpr std::size_t round_up(std::size_t size, std::size_t unit) {
  return (size + unit - 1) / unit * unit;
}

/// One pass of ChaCha20: the first block keys the tag, and the rest is `text` XOR the key stream.
class CipherPass {
 public:
  CipherPass(Bytes text, std::uint64_t counter, const Key& key) : size_{text.size()} {
    std::array<std::uint8_t, crypto_stream_chacha20_ietf_NONCEBYTES> nonce;
    ByteWriter{nonce}.number(std::uint32_t{0}).number(counter);
    const Buffer used = Buffer{blocks_}.first(round_up(kBlockBytes + size_, kRunBytes));
    std::ranges::fill(used, std::uint8_t{0});
    std::ranges::copy(text, used.begin() + kBlockBytes);
    crypto_stream_chacha20_ietf_xor(used.data(), used.data(), used.size(), nonce.data(),
                                    key.data());
  }
  ~CipherPass() { sodium_memzero(blocks_.data(), crypto_onetimeauth_poly1305_KEYBYTES); }

  [[nodiscard]] Bytes text() const { return Bytes{blocks_}.subspan(kBlockBytes, size_); }

  [[nodiscard]] std::array<std::uint8_t, kTagBytes> tag(Bytes associated, Bytes ciphertext) const {
    std::array<std::uint8_t, kMaxAssociatedBytes + round_up(kMaxPayloadBytes, 16) + 16> input;
    const std::size_t text_at = round_up(associated.size(), 16);
    const std::size_t sizes_at = text_at + round_up(ciphertext.size(), 16);
    std::fill_n(input.begin(), sizes_at, std::uint8_t{0});
    std::ranges::copy(associated, input.begin());
    std::ranges::copy(ciphertext, input.begin() + static_cast<std::ptrdiff_t>(text_at));
    ByteWriter{Buffer{input}.subspan(sizes_at)}
        .number<std::uint64_t>(associated.size())
        .number<std::uint64_t>(ciphertext.size());
    std::array<std::uint8_t, kTagBytes> result;
    crypto_onetimeauth_poly1305(result.data(), input.data(), sizes_at + 16, blocks_.data());
    return result;
  }

 private:
  alignas(32) std::array<std::uint8_t, round_up(kBlockBytes + kMaxPayloadBytes, kRunBytes)> blocks_;
  std::size_t size_;
};

}  // namespace

void start_sodium() {
  static const bool started = sodium_init() >= 0;
  if (!started) throw std::runtime_error{"libsodium could not start"};
}

void fill_random(Buffer out) {
  start_sodium();
  randombytes_buf(out.data(), out.size());
}

void encrypt(Bytes plain, Bytes associated, std::uint64_t counter, const Key& key, Buffer out) {
  if (plain.size() > kMaxPayloadBytes || out.size() < plain.size() + kTagBytes) {
    throw std::length_error{"a packet is too large to seal"};
  }
  const CipherPass pass{plain, counter, key};
  ByteWriter{out}.bytes(pass.text()).bytes(pass.tag(associated, pass.text()));
}

bool decrypt(Bytes sealed, Bytes associated, std::uint64_t counter, const Key& key, Buffer out) {
  if (sealed.size() < kTagBytes) return false;
  const Bytes ciphertext = sealed.first(sealed.size() - kTagBytes);
  if (ciphertext.size() > std::min(kMaxPayloadBytes, out.size())) return false;
  const CipherPass pass{ciphertext, counter, key};
  if (crypto_verify_16(pass.tag(associated, ciphertext).data(), sealed.last(kTagBytes).data())) {
    return false;
  }
  ByteWriter{out}.bytes(pass.text());
  return true;
}

}  // namespace sidestep::protocol::netcode
