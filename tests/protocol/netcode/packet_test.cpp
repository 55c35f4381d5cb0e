#include <gtest/gtest.h>
#include <sys/socket.h>

#include <limits>
#include <optional>
#include <vector>

#include "protocol/netcode/address.hpp"
#include "protocol/netcode/sealing.hpp"

namespace sidestep::protocol::netcode {
namespace {

TEST(NetcodeAddress, TreatsMappedAndPlainIpv4Alike) {
  const Address plain = Address::v4({10, 0, 0, 7}, 80);
  const Address mapped = *Address::parse("::ffff:10.0.0.7", 80);
  const AddressHash hash;
  EXPECT_EQ(plain, mapped);
  EXPECT_EQ(hash(plain), hash(mapped));
  EXPECT_NE(hash(plain), hash(Address::v4({10, 0, 0, 7}, 81)));
  EXPECT_NE(hash(plain), AddressHash{}(plain));
  EXPECT_EQ(to_string(mapped), "10.0.0.7:80");
  EXPECT_EQ(to_string(*Address::parse("0::0:1", 7777)), "[::1]:7777");
  EXPECT_FALSE(Address::parse("localhost", 80));
}

TEST(NetcodeAddress, SurvivesASocketAddress) {
  for (const char* ip : {"127.0.0.1", "fe80::1"}) {
    for (const bool mapped : {false, true}) {
      const Address address = *Address::parse(ip, 0x1234);
      sockaddr_storage storage{};
      address.to_sockaddr(storage, mapped);
      EXPECT_EQ(storage.ss_family, address.is_v4() && !mapped ? AF_INET : AF_INET6);
      EXPECT_EQ(Address::from_sockaddr(reinterpret_cast<const sockaddr&>(storage)), address);
    }
  }
}

class NetcodeOpener : public testing::Test {
 protected:
  using Datagram = std::vector<std::uint8_t>;

  static Datagram sealed(PacketType type, std::uint64_t sequence, std::size_t body_size) {
    PacketBuffer out;
    const Bytes bytes = seal_packet({type, sequence, Datagram(body_size, 7)}, Key{1}, 9, out);
    return {bytes.begin(), bytes.end()};
  }
  static Datagram payload(std::uint64_t sequence) {
    return sealed(PacketType::kPayload, sequence, 3);
  }

  std::optional<Drop> drop_of(const Datagram& datagram) {
    PacketBuffer out;
    const Opened opened = opener.open(datagram, out);
    return opened.index() == 0 ? std::optional{std::get<Drop>(opened)} : std::nullopt;
  }

  Opener opener{Key{1}, 9};
};

TEST_F(NetcodeOpener, OpensWhatASealerSealsWithOneCounterForAllTypes) {
  Sealer sealer{Key{1}, 9};
  PacketBuffer out;
  PacketBuffer body;
  const auto keep_alive = std::get<Packet>(opener.open(sealer.seal_keep_alive(10, 16, out), body));
  EXPECT_EQ(keep_alive.sequence, 0U);
  EXPECT_EQ(Datagram(keep_alive.body.begin(), keep_alive.body.end()),
            (Datagram{10, 0, 0, 0, 16, 0, 0, 0}));
  const auto data = std::get<Packet>(opener.open(sealer.seal_payload(Datagram{5}, out), body));
  EXPECT_EQ(data.sequence, 1U);
  EXPECT_EQ(data.type, PacketType::kPayload);
  const auto goodbye = std::get<Packet>(opener.open(sealer.seal_disconnect(out), body));
  EXPECT_EQ(goodbye.sequence, 2U);
  EXPECT_EQ(goodbye.type, PacketType::kDisconnect);
}

TEST_F(NetcodeOpener, DeliversLatePacketsOnceWithinTheWindow) {
  constexpr std::uint64_t kLast = std::numeric_limits<std::uint64_t>::max();
  const std::pair<std::uint64_t, bool> steps[] = {
      {0, true},     {0, false},     {1000, true},        {999, true},         {999, false},
      {745, true},   {744, false},   {1001, true},        {1000, false},       {745, false},
      {kLast, true}, {kLast, false}, {kLast - 255, true}, {kLast - 256, false}};
  for (const auto& [sequence, delivered] : steps) {
    EXPECT_EQ(drop_of(payload(sequence)), delivered ? std::nullopt : std::optional{Drop::kReplayed})
        << sequence;
  }
}

TEST_F(NetcodeOpener, NoticesEveryFlippedBitAndKeepsItsWindow) {
  const Datagram honest = payload(0x0101);
  for (std::size_t bit = 0; bit < honest.size() * 8; ++bit) {
    Datagram altered = honest;
    altered[bit / 8] ^= static_cast<std::uint8_t>(1 << bit % 8);
    EXPECT_TRUE(drop_of(altered)) << bit;
  }
  EXPECT_EQ(drop_of(honest), std::nullopt);
}

TEST_F(NetcodeOpener, RefusesAnotherKeyOrProtocol) {
  opener = Opener{Key{2}, 9};
  EXPECT_EQ(drop_of(payload(0)), Drop::kForged);
  opener = Opener{Key{1}, 8};
  EXPECT_EQ(drop_of(payload(0)), Drop::kForged);
}

TEST_F(NetcodeOpener, SaysWhyItDrops) {
  const struct {
    const char* name;
    Datagram datagram;
    Drop drop;
  } rows[] = {
      {"empty", {}, Drop::kMalformed},
      {"17 bytes", Datagram(17, 0x16), Drop::kMalformed},
      {"type 7", Datagram(30, 0x17), Drop::kMalformed},
      {"type 0 with a sequence", Datagram(1078, 0x10), Drop::kMalformed},
      {"no sequence", Datagram(30, 0x05), Drop::kMalformed},
      {"nine bytes of sequence", Datagram(30, 0x95), Drop::kMalformed},
      {"shorter than its sequence and tag", Datagram(24, 0x85), Drop::kMalformed},
      {"a payload of 1201", Datagram(1219, 0x15), Drop::kMalformed},
      {"an empty payload", sealed(PacketType::kPayload, 0, 0), Drop::kMalformed},
      {"a short keep-alive", sealed(PacketType::kKeepAlive, 0, 7), Drop::kMalformed},
      {"a disconnect with a body", sealed(PacketType::kDisconnect, 0, 1), Drop::kMalformed},
      {"a request", Datagram(1078, 0), Drop::kUnexpectedType},
      {"a denial", sealed(PacketType::kDenied, 0, 0), Drop::kUnexpectedType},
      {"a challenge", sealed(PacketType::kChallenge, 0, 308), Drop::kUnexpectedType},
      {"a response", sealed(PacketType::kResponse, 0, 308), Drop::kUnexpectedType},
  };
  for (const auto& [name, datagram, drop] : rows) EXPECT_EQ(drop_of(datagram), drop) << name;
}

TEST(NetcodeSealer, NeverWritesPastItsBuffer) {
  Sealer sealer{Key{}, 0};
  std::vector<std::uint8_t> out(2000);
  EXPECT_THROW(sealer.seal_payload(std::vector<std::uint8_t>(1201), out), std::length_error);
  EXPECT_THROW(sealer.seal_disconnect(Buffer{out}.first(17)), std::length_error);
}

}  // namespace
}  // namespace sidestep::protocol::netcode
