// A custom message's value. Whatever is accepted must survive the wire again.
#include <google/protobuf/stubs/logging.h>

#include <cstdint>
#include <cstdlib>

#include "protocol/values/value_codec.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace sidestep;
  const google::protobuf::LogSilencer quiet;
  v1::Value first;
  if (!first.ParseFromArray(data, static_cast<int>(size))) return 0;
  const std::optional<sim::Value> value = protocol::read_value(first);
  if (!value) return 0;
  v1::Value second;
  protocol::write_value(*value, second);
  if (protocol::find_message_fault("name", *value) ||
      !second.ParseFromString(second.SerializeAsString()) ||
      protocol::read_value(second) != value) {
    std::abort();
  }
  return 0;
}
