#include "protocol/journal/records.hpp"

#include <gmock/gmock.h>

#include <algorithm>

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
  EXPECT_EQ(file_start(), "Sidestep journal\n\2\0\0\0"s);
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

TEST(Records, AFlippedBitCostsAtMostItsOwnRecordAndNothingIfItIsInAHead) {
  const std::string whole = kTwoRecords + file_end();
  const std::vector<Record> records = scan(whole).records;
  for (std::size_t bit = file_start().size() * 8; bit < whole.size() * 8; ++bit) {
    std::string file = whole;
    file[bit / 8] = static_cast<char>(file[bit / 8] ^ 1 << bit % 8);
    const Record& hit = *std::ranges::find_if(
        records.rbegin(), records.rend(), [&](auto& record) { return record.offset <= bit / 8; });
    const bool in_head = bit / 8 < hit.offset + file_end().size();
    const Scan found = salvage(file);
    ASSERT_EQ(found.damage.size(), 1) << bit;
    EXPECT_EQ(found.damage[0].offset, hit.offset) << bit;
    EXPECT_EQ(found.damage[0].kind, hit.kind) << bit;
    EXPECT_EQ(found.damage[0].lost, !in_head) << bit;
    EXPECT_EQ(found.records.size(), in_head ? 3 : 2) << bit;
    EXPECT_THAT(complaint_about(file), HasSubstr("at byte " + std::to_string(hit.offset))) << bit;
  }
}

TEST(Records, ThoseBeyondAZeroedBlockAreFound) {
  std::string file = kTwoRecords;
  file.replace(0, file_start().size() + 20, file_start().size() + 20, '\0');
  const Scan found = salvage(file);
  ASSERT_EQ(found.records.size(), 1);
  EXPECT_EQ(unpack(found.records[0]), std::string(500, 'x'));
  EXPECT_EQ(describe(found.damage),
            "its first 21 bytes are not a journal's; the record at byte 21 fails its checksum, "
            "and 27 bytes are lost");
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
  EXPECT_THAT(complaint_about("Sidestep journal\n\3\0\0\0"s),
              HasSubstr("newer Sidestep: its format version is 3"));
  EXPECT_THAT(complaint_about(file_start() + "?" + kFirstRecord), HasSubstr("record at byte 21"));
  EXPECT_THROW(unpack(scan(kTwoRecords).records[1], 499), Unreadable);
}

}  // namespace
}  // namespace sidestep::journal
