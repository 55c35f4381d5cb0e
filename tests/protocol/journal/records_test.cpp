#include "protocol/journal/records.hpp"

#include <gmock/gmock.h>

namespace sidestep::journal {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

const std::string kFirstRecord = pack(RecordKind::kHeader, "first");
const std::string kLastRecord = pack(RecordKind::kSteps, std::string(500, 'x'));
const std::string kTwoRecords = file_start() + kFirstRecord + kLastRecord;

std::string complaint_about(const std::string& file) {
  try {
    scan(file);
  } catch (const Unreadable& error) {
    return error.what();
  }
  return "";
}

TEST(Records, AFileStartsAndEndsWithTheseBytes) {
  EXPECT_EQ(file_start(), "Sidestep journal\n\1\0\0\0"s);
  EXPECT_EQ(file_end(), "\6\0\0\0\0\0\0\0\0\x24\x6d\x13\x95"s);
}

TEST(Records, ComeBackAsTheyWentInAndTakeLess) {
  const Scan found = scan(kTwoRecords);
  ASSERT_EQ(found.records.size(), 2);
  EXPECT_EQ(found.records[0].kind, RecordKind::kHeader);
  EXPECT_EQ(unpack(found.records[0]), "first");
  EXPECT_EQ(unpack(found.records[1]), std::string(500, 'x'));
  EXPECT_EQ(found.sound_bytes, kTwoRecords.size());
  EXPECT_LT(kLastRecord.size(), 50);
}

TEST(Records, ACutAtAnyByteIsATornTail) {
  const std::size_t sound_bytes = kTwoRecords.size() - kLastRecord.size();
  for (std::size_t size = sound_bytes; size < kTwoRecords.size(); ++size) {
    EXPECT_EQ(scan(kTwoRecords.substr(0, size)).sound_bytes, sound_bytes);
  }
}

TEST(Records, WhatAPowerCutLeavesIsATornTail) {
  for (const std::string& tail : {std::string(4096, '\0'), "stale bytes of some other file"s}) {
    EXPECT_EQ(scan(kTwoRecords + tail).sound_bytes, kTwoRecords.size());
  }
}

TEST(Records, AnyFlippedBitBeforeTheLastIsRefused) {
  for (std::size_t bit = 0; bit < (kTwoRecords.size() - kLastRecord.size()) * 8; ++bit) {
    std::string file = kTwoRecords;
    file[bit / 8] = static_cast<char>(file[bit / 8] ^ 1 << bit % 8);
    EXPECT_NE(complaint_about(file), "") << bit;
  }
}

TEST(Records, AChatLineThatLooksLikeARecordCannotMakeATornTailCorrupt) {
  const std::string record = pack(RecordKind::kSteps, file_end() + "abcdef");
  ASSERT_THAT(record, HasSubstr(file_end()));
  EXPECT_EQ(complaint_about(kTwoRecords + record.substr(0, record.size() - 1)), "");
}

TEST(Records, EachRefusalNamesItsCause) {
  EXPECT_EQ(complaint_about(""), "it is empty");
  EXPECT_EQ(complaint_about("<map/>"), "it is not a Sidestep journal");
  EXPECT_THAT(complaint_about("Sidestep jour"), HasSubstr("cut off"));
  EXPECT_THAT(complaint_about("Sidestep journal\n\2\0\0\0"s),
              HasSubstr("newer Sidestep: its format version is 2"));
  EXPECT_THAT(complaint_about(file_start() + "?" + kFirstRecord), HasSubstr("record at byte 21"));
  EXPECT_THROW(unpack(scan(kTwoRecords).records[1], 499), Unreadable);
}

}  // namespace
}  // namespace sidestep::journal
