#include <gmock/gmock.h>
#include <google/protobuf/stubs/logging.h>

#include <random>

#include "protocol/proto/game.pb.h"
#include "protocol/proto/schema.hpp"
#include "protocol/snapshots/snapshot.hpp"
#include "protocol/wire/reader.hpp"
#include "protocol/wire/writer.hpp"

namespace sidestep::protocol::wire {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;

TEST(WireReader, TakesFieldsInAnyOrderPackedOrNotAndSkipsTheUnknown) {
  const std::string bytes =
      "\x48\x05\x4A\x02\x06\x07"  // `removed`, alone and then packed.
      "\x65\x01\x00\x00\x00"      // One of `places`, alone.
      "\x08\x01\x08\x02"          // `tick`, twice.
      "\x0A\x01\x09"              // `tick`, in the wrong encoding.
      "\xA3\x06\x08\x03\xA4\x06"  // An unknown group, which holds a field 1.
      "\xA1\x06\x01\x02\x03\x04\x05\x06\x07\x08"s;
  Snapshot snapshot;
  ASSERT_TRUE(read_snapshot(bytes, snapshot));
  EXPECT_EQ(snapshot.tick, 2);
  EXPECT_THAT(snapshot.removed, ElementsAre(5, 6, 7));
  EXPECT_THAT(snapshot.places, ElementsAre(1));
}

TEST(WireReader, JoinsThePartsOfAMessage) {
  Submessage snapshot;
  Reader in{"\x0A\x02\x08\x01\x0A\x02\x10\x02"};
  while (in.next()) in.read(schema::ServerPacket::snapshot, snapshot);
  EXPECT_EQ(snapshot.bytes(), "\x08\x01\x10\x02");
}

TEST(WireReader, RefusesGroupsThatNestWithoutEnd) {
  const std::string bytes = std::string(100'000, '\x0B') + std::string(100'000, '\x0C');
  Reader in{bytes};
  EXPECT_FALSE(in.next() || in.ok());
}

TEST(WireReader, RefusesExactlyWhatProtobufDoes) {
  const google::protobuf::LogSilencer quiet;
  const std::string edges = "\x00\x01\x02\x04\x08\x0B\x0C\x0D\x09\x0E\x20\x48\x4A\x62\x7A\x80\xFF"s;
  std::mt19937 random{1};
  for (int trial = 0; trial < 50'000; ++trial) {
    std::string bytes(random() % 12, ' ');
    for (char& byte : bytes) byte = edges[random() % edges.size()];
    Snapshot ours;
    v1::Snapshot theirs;
    const bool sound = theirs.ParseFromString(bytes);
    ASSERT_EQ(read_snapshot(bytes, ours), sound) << testing::PrintToString(bytes);
    if (!sound) continue;
    ASSERT_EQ(std::pair(ours.tick, ours.origin.x), std::pair(theirs.tick(), theirs.x()));
    ASSERT_EQ(ours.removed, std::vector(theirs.removed().begin(), theirs.removed().end()));
  }
}

TEST(WireWriter, MakesProtobufsBytesAtEveryWidthOfLength) {
  for (const std::size_t length : {0, 1, 125, 126, 16'380, 16'381}) {
    v1::ServerMessage theirs;
    theirs.mutable_chat()->set_text(std::string(length, 'x'));
    std::string ours;
    Writer out{ours};
    out.nest(schema::ServerMessage::chat,
             [&] { out.write(schema::Chat::text, theirs.chat().text()); });
    EXPECT_EQ(ours, theirs.SerializeAsString()) << length;
  }
}

TEST(WireWriter, MakesProtobufsBytesForTheExtremesOfNumbers) {
  for (const std::int64_t number : {INT64_MIN, std::int64_t{-1}, std::int64_t{0}, INT64_MAX}) {
    v1::SectorChange theirs;
    theirs.set_sector(UINT32_MAX);
    theirs.set_floor(number);
    theirs.mutable_travel()->set_speed(number);
    std::string ours;
    using Fields = schema::SectorChange;
    Writer out{ours};
    out.write(Fields::sector, UINT32_MAX);
    out.write(Fields::floor, number);
    out.nest(Fields::travel, [&] { out.write(Fields::Travel::speed, number); });
    EXPECT_EQ(ours, theirs.SerializeAsString()) << number;
  }
}

}  // namespace
}  // namespace sidestep::protocol::wire
