#include "protocol/values/value_codec.hpp"

#include <gmock/gmock.h>
#include <google/protobuf/stubs/logging.h>

#include <random>

#include "protocol/proto/game.pb.h"
#include "protocol/wire/writer.hpp"

namespace sidestep::protocol {
namespace {

using testing::HasSubstr;

sim::Table table_of(std::initializer_list<std::pair<sim::KeyView, sim::Value>> entries) {
  sim::Table table;
  for (const auto& [key, value] : entries) table.set(key, value);
  return table;
}

sim::Value nested(int depth) {
  return depth == 0 ? sim::Value{1} : table_of({{"in", nested(depth - 1)}});
}

/// Inside as many messages as a value ever is.
std::optional<sim::Value> after_the_wire(const sim::Value& value) {
  v1::ServerPacket packet;
  write_value(value, (*packet.mutable_snapshot()->add_entities()->mutable_properties())["p"]);
  if (!packet.ParseFromString(packet.SerializeAsString())) return std::nullopt;
  return read_value(packet.snapshot().entities(0).properties().at("p"));
}

TEST(Values, SurviveTheWire) {
  const sim::Value list = table_of({{1, "a"}, {2, false}});
  for (const sim::Value& value : std::vector<sim::Value>{{},
                                                         true,
                                                         0,
                                                         INT64_MIN,
                                                         sim::Real::from(-0.0),
                                                         "",
                                                         "żółć",
                                                         "\xFF\xC0",
                                                         sim::Table{},
                                                         list,
                                                         table_of({{2, 1}, {-5, list}, {"2", 3}}),
                                                         nested(kMaxWireDepth)}) {
    EXPECT_EQ(after_the_wire(value), value);
    EXPECT_EQ(find_message_fault("name", value), std::nullopt);
  }
}

TEST(Values, HaveTheseBytes) {
  std::string bytes;
  encode_value(table_of({{1, -1}, {2, "a"}}), bytes);
  EXPECT_EQ(bytes, "\x32\x09\x0A\x02\x10\x01\x0A\x03\x22\x01\x61");
}

// Two messages laid end to end are merged, so joining samples tries `oneof`s, lists and maps.
TEST(Values, MeanWhatTheyMeanToProtobufWhenJoinedOrDamaged) {
  const google::protobuf::LogSilencer quiet;
  const std::vector<sim::Value> samples{false,
                                        -7,
                                        sim::Real::from(0.5),
                                        "text",
                                        table_of({{1, "a"}, {2, sim::Table{}}}),
                                        table_of({{0, 1}, {"", 2}, {"in", 3}}),
                                        nested(3)};
  std::mt19937 random{1};
  for (int trial = 0; trial < 5000; ++trial) {
    std::string bytes;
    for (int part = 0; part < 3; ++part) encode_value(samples[random() % samples.size()], bytes);
    if (trial % 2 == 0) bytes[random() % bytes.size()] = static_cast<char>(random());
    sim::Value ours;
    const Decoded decoded = decode_value(bytes, ours);
    v1::Value theirs;
    if (!theirs.ParseFromString(bytes)) continue;
    ASSERT_EQ(decoded, Decoded::kOk) << testing::PrintToString(bytes);
    ASSERT_EQ(read_value(theirs), ours) << testing::PrintToString(bytes);
  }
}

TEST(Values, AreTextExactlyWhenProtobufWouldTakeThemAsText) {
  const google::protobuf::LogSilencer quiet;
  constexpr std::string_view kEdges =
      "a\x7F\x80\x8F\x90\x9F\xA0\xBF\xC0\xC2\xDF\xE0\xED\xEF\xF0\xF4\xF5\xFF";
  std::mt19937 random{1};
  for (int trial = 0; trial < 50'000; ++trial) {
    std::string text(1 + random() % 4, ' ');
    for (char& byte : text) byte = kEdges[random() % kEdges.size()];
    std::string ours;
    encode_value(text, ours);
    v1::Value theirs;
    ASSERT_EQ(ours[0] == '\x22',
              theirs.ParseFromString(std::string{'\x22', static_cast<char>(text.size())} + text))
        << testing::PrintToString(text);
  }
}

TEST(Values, WithAFaultAreNamed) {
  EXPECT_THAT(find_message_fault("", {}).value(), HasSubstr("name"));
  EXPECT_THAT(find_message_fault(std::string(65, 'n'), {}).value(), HasSubstr("64 bytes"));
  EXPECT_THAT(find_message_fault("n", nested(17)).value(), HasSubstr("16 deep"));
  EXPECT_THAT(find_message_fault("n", table_of({{"\xFF", 1}})).value(), HasSubstr("UTF-8"));
}

TEST(Values, ThatNestTooDeepAreNotRead) {
  v1::Value data;
  v1::Value* innermost = &data;
  for (int depth = 0; depth <= kMaxWireDepth; ++depth)
    innermost = innermost->mutable_list()->add_items();
  EXPECT_EQ(read_value(data), std::nullopt);
  EXPECT_NE(read_value(data.list().items(0)), std::nullopt);
}

TEST(Properties, AreBoundedAsTheyAreEncoded) {
  const auto of_length = [](std::size_t length) {
    return table_of({{"a", std::string(length, 't')}});
  };
  std::string bytes;
  encode_properties(v1::Entity::kPropertiesFieldNumber, of_length(244), wire::Writer{bytes});
  v1::Entity entity;
  ASSERT_TRUE(entity.ParseFromString(bytes));
  EXPECT_EQ(entity.SerializeAsString(), bytes);
  EXPECT_EQ(entity.ByteSizeLong(), kMaxPropertyBytes);
  EXPECT_EQ(small_properties(of_length(244)), of_length(244));
  EXPECT_EQ(small_properties(of_length(245)), std::nullopt);
}

TEST(Properties, WithAFaultAreLeftOut) {
  EXPECT_EQ(small_properties(table_of({{1, 1}, {"a", 1}, {"b", nested(17)}, {"c", 2}})),
            table_of({{"a", 1}, {"c", 2}}));
}

TEST(Values, AreNeverShorterThanTheirWeightSays) {
  for (const sim::Value& item : {sim::Value{sim::Table{}}, sim::Value{true}, nested(3)}) {
    sim::Table list;
    for (std::int64_t index = 1; index < 300; ++index) {
      std::string bytes;
      encode_value(list, bytes);
      ASSERT_LE(least_encoded_bytes(list), bytes.size());
      list.set(index, item);
    }
  }
}

}  // namespace
}  // namespace sidestep::protocol
