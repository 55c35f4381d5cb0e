// A custom message's value. Whatever is accepted must survive the wire again, and mean to us
// what it means to libprotobuf.
#include <google/protobuf/stubs/logging.h>

#include <cstdint>
#include <cstdlib>

#include "protocol/proto/value.pb.h"
#include "protocol/values/value_codec.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace sidestep;
  const google::protobuf::LogSilencer quiet;
  sim::Value ours;
  const protocol::Decoded decoded =
      protocol::decode_value({reinterpret_cast<const char*>(data), size}, ours);
  v1::Value first;
  if (!first.ParseFromArray(data, static_cast<int>(size))) return 0;
  if (decoded == protocol::Decoded::kDamaged) std::abort();
  const std::optional<sim::Value> value = protocol::read_value(first);
  if (!value) return 0;
  if (decoded == protocol::Decoded::kOk && ours != *value) std::abort();
  v1::Value second;
  protocol::write_value(*value, second);
  if (protocol::find_message_fault("name", *value) ||
      !second.ParseFromString(second.SerializeAsString()) ||
      protocol::read_value(second) != value) {
    std::abort();
  }
  return 0;
}
