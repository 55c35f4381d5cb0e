// The inputs and answers are those of the fixtures of netcode's official Go port.
#include <gtest/gtest.h>
#include <sodium.h>

#include <algorithm>
#include <string>
#include <vector>

#include "protocol/netcode/cipher.hpp"
#include "protocol/netcode/token.hpp"

namespace sidestep::protocol::netcode {
namespace {

constexpr std::uint64_t kFixtureProtocol = 0x1122334455667788;
constexpr std::uint64_t kFixtureClient = 0x0102030405060708;

template <std::size_t kSize>
std::array<std::uint8_t, kSize> pattern(std::size_t step, std::size_t start) {
  std::array<std::uint8_t, kSize> bytes{};
  for (std::size_t i = 0; i < kSize; ++i) bytes[i] = static_cast<std::uint8_t>(i * step + start);
  return bytes;
}

std::string hex_of(Bytes bytes) {
  std::string text(bytes.size() * 2 + 1, '\0');
  return sodium_bin2hex(text.data(), text.size(), bytes.data(), bytes.size());
}

std::string sha256_of(Bytes bytes) {
  std::array<std::uint8_t, crypto_hash_sha256_BYTES> hash{};
  crypto_hash_sha256(hash.data(), bytes.data(), bytes.size());
  return hex_of(hash);
}

PrivateToken fixture_private_token() {
  return {kFixtureClient,
          {15,
           {*Address::parse("127.0.0.1", 40000), *Address::parse("fe80::202:b3ff:fe1e:8329", 50000),
            *Address::parse("10.24.93.7", 12345)},
           pattern<32>(3, 1),
           pattern<32>(5, 2)},
          pattern<256>(7, 13)};
}

ConnectToken fixture_token() {
  ConnectToken token{0xAABBCCDD11223300,
                     {kFixtureProtocol, 0xAABBCCDD11223344, pattern<24>(17, 9)},
                     fixture_private_token().terms};
  seal_private_token(fixture_private_token(), pattern<32>(11, 3), token.request);
  return token;
}

ChallengeBytes fixture_challenge() {
  return seal_challenge(kFixtureClient, pattern<256>(9, 17), 0xFFEEDDCCBBAA9988,
                        pattern<32>(13, 5));
}

TEST(NetcodeKnownAnswers, Tokens) {
  const ConnectToken token = fixture_token();
  EXPECT_EQ(sha256_of(token.request.sealed),
            "ef3dcb23f6b70d1670a821a740a1eaed4f2d160d40f45853a46251d892da00fe");
  EXPECT_EQ(sha256_of(write_connect_token(token)),
            "ee937753306f69b9cee5daf88787a771fd2348afb251ed24f6be9e4ba4f5aaa0");
  EXPECT_EQ(sha256_of(write_request(token.request)),
            "56f6b3ef9ccf1b5b5d63341cfd0854f89eff4e9728880ad31870d4fd9c52ca98");
  EXPECT_EQ(sha256_of(Bytes{fixture_challenge()}.subspan(8)),
            "cc2414e0390f594b76224d46f67e14964157e7cb25a02031bba1af6462de0d47");

  EXPECT_EQ(read_connect_token(write_connect_token(token)), token);
  EXPECT_EQ(std::get<Request>(read_request(write_request(token.request))), token.request);
  EXPECT_EQ(open_private_token(token.request, pattern<32>(11, 3)), fixture_private_token());
  EXPECT_EQ(open_challenge(fixture_challenge(), pattern<32>(13, 5)), kFixtureClient);
}

TEST(NetcodeKnownAnswers, Packets) {
  const ChallengeBytes challenge = fixture_challenge();
  const std::array<std::uint8_t, 8> slot_10_of_16{10, 0, 0, 0, 16, 0, 0, 0};
  const auto payload = pattern<1200>(23, 11);
  const struct {
    Packet packet;
    std::size_t size;
    const char* answer;  ///< The bytes if they are few, otherwise their SHA-256.
  } rows[] = {
      {{PacketType::kDenied, 0x11}, 18, "111178d71f583119cdbe99742994ec76bb70"},
      {{PacketType::kKeepAlive, 0x44556677, slot_10_of_16},
       29,
       "44776655448e8104bdf6ca06d9a3f211879b59e10232e21d853a4249fd"},
      {{PacketType::kDisconnect, 0x556677889900},
       23,
       "66009988776655ff7b282fdfb220d11b64ee6edd7e4990"},
      {{PacketType::kChallenge, 0x2233, challenge},
       327,
       "ae3ae5cd21bcaeee79071dbef96562d54b618e9f00c1775e72f25f3c334b5b86"},
      {{PacketType::kResponse, 0x334455, challenge},
       328,
       "94f51619ac38a2ab367fd56f06a9803b68a60aeb3c5ef34ff67b44138ca88cb8"},
      {{PacketType::kPayload, 0x123456789ABCDEF0, payload},
       1225,
       "f0d9f2df1dc1ee307716cc9678ac4c9597dc9fe7dab5d8b9ec6462c35f85a6ed"},
  };
  for (const auto& [packet, size, answer] : rows) {
    PacketBuffer sealed;
    const Bytes datagram = seal_packet(packet, pattern<32>(7, 1), kFixtureProtocol, sealed);
    EXPECT_EQ(datagram.size(), size);
    EXPECT_EQ(size < 32 ? hex_of(datagram) : sha256_of(datagram), answer);

    PacketBuffer body;
    const auto opened =
        std::get<Packet>(open_packet(datagram, pattern<32>(7, 1), kFixtureProtocol, body));
    EXPECT_EQ(opened.type, packet.type);
    EXPECT_EQ(opened.sequence, packet.sequence);
    EXPECT_EQ(hex_of(opened.body), hex_of(packet.body));
  }
}

TEST(NetcodeKnownAnswers, TheCipherEqualsLibsodiumsAtEveryLength) {
  start_sodium();
  const Key key = pattern<32>(3, 7);
  const auto text = pattern<kMaxPayloadBytes>(5, 1);
  const std::array<std::uint8_t, 12> nonce{0, 0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8};
  for (std::size_t size = 0; size <= text.size(); ++size) {
    const Bytes plain = Bytes{text}.first(size);
    const Bytes associated = Bytes{text}.last(size % (kMaxAssociatedBytes + 1));
    std::vector<std::uint8_t> theirs(size + kTagBytes);
    crypto_aead_chacha20poly1305_ietf_encrypt(theirs.data(), nullptr, plain.data(), size,
                                              associated.data(), associated.size(), nullptr,
                                              nonce.data(), key.data());
    std::vector<std::uint8_t> ours(size + kTagBytes);
    encrypt(plain, associated, 0x0807060504030201, key, ours);
    ASSERT_EQ(ours, theirs) << size;

    std::vector<std::uint8_t> opened(size);
    ASSERT_TRUE(decrypt(theirs, associated, 0x0807060504030201, key, opened)) << size;
    ASSERT_TRUE(std::ranges::equal(opened, plain)) << size;
  }
}

TEST(NetcodeToken, RefusesWhatTheStandardCallsInvalid) {
  const struct {
    const char* name;
    std::size_t offset;
    std::uint8_t value;
  } rows[] = {{"another version", 11, '1'},
              {"created after it expires", 21, 0x45},
              {"no addresses", 1089, 0},
              {"33 addresses", 1089, 33},
              {"an unknown address type", 1093, 3}};
  for (const auto& [name, offset, value] : rows) {
    TokenBytes bytes = write_connect_token(fixture_token());
    bytes[offset] = value;
    EXPECT_FALSE(read_connect_token(bytes)) << name;
  }
  EXPECT_FALSE(read_connect_token(Bytes{write_connect_token(fixture_token())}.first(2047)));
}

TEST(NetcodeToken, HasRoomForTheLongestAddressList) {
  PrivateToken secret = fixture_private_token();
  secret.terms.addresses.assign(kMaxTokenAddresses, *Address::parse("::1", 1));
  ConnectToken token{.terms = secret.terms};
  seal_private_token(secret, Key{}, token.request);
  EXPECT_EQ(open_private_token(token.request, Key{}), secret);
  EXPECT_EQ(read_connect_token(write_connect_token(token)), token);

  token.terms.addresses.emplace_back();
  EXPECT_THROW(write_connect_token(token), std::invalid_argument);
}

}  // namespace
}  // namespace sidestep::protocol::netcode
