// A journal's file, and each message in it, since no fuzzer gets past a checksum.
#include <google/protobuf/stubs/logging.h>

#include <cstdint>
#include <cstdlib>

#include "protocol/journal/world_codec.hpp"
#include "server/journal/journal_file.hpp"
#include "server/journal/seat_table.hpp"

namespace sidestep {
namespace {

constexpr std::size_t kMostBytes = 1 << 20;

void read_as_state(const stored::Column& column) {
  const sim::WorldState state = journal::read_state(column, kMostBytes);
  stored::Column again;
  journal::write_state(state, again);
  if (journal::read_state(again) != state) std::abort();
}

void read_as_tick(const stored::Tick& tick) {
  server::SeatTable seats{{{.entity = {0, 1}}, {}, {.entity = {1, 1}}}};
  if (seats.read_inputs(tick, 7).size() > 2) std::abort();
  std::ignore = seats.read_messages(tick.messages());
}

void read_piece(int sort, const std::string& bytes) {
  stored::Column column;
  stored::Tick tick;
  if (sort == 0) {
    const std::string file = journal::file_start() + bytes;
    const journal::Scan found = journal::salvage(file);
    for (const journal::Record& record : found.records) {
      if (record.offset + record.packed.size() >= file.size()) std::abort();
    }
    for (const journal::Damage& damage : found.damage) {
      if (damage.offset + damage.bytes > file.size()) std::abort();
    }
    journal::scan(file);
    journal::unpack({.packed = bytes}, kMostBytes);
  }
  if (sort == 1 && column.ParseFromString(bytes)) read_as_state(column);
  if (sort == 2 && column.ParseFromString(bytes)) journal::read_game(column, kMostBytes);
  if (sort == 3 && tick.ParseFromString(bytes)) read_as_tick(tick);
}

}  // namespace
}  // namespace sidestep

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const google::protobuf::LogSilencer quiet;
  if (size == 0) return 0;
  try {
    sidestep::read_piece(data[0] % 4, {data + 1, data + size});
  } catch (const sidestep::journal::Unreadable&) {
    return 0;
  }
  return 0;
}
