#include "protocol/values/custom_message.hpp"

#include "protocol/proto/schema.hpp"
#include "protocol/wire/writer.hpp"

namespace sidestep::protocol {

std::string write_custom(std::string_view name, const sim::Value& value,
                         std::uint32_t predicted_tick) {
  std::string bytes;
  wire::Writer out{bytes};
  out.nest(schema::ServerMessage::custom, [&] {
    out.write(schema::Custom::name, name);
    out.nest(schema::Custom::value, [&] { encode_value(value, bytes); });
    out.write(schema::Custom::predicted_tick, predicted_tick);
  });
  return bytes;
}

std::size_t encoded_bytes(const sim::Value& value) {
  std::string encoded;
  encode_value(value, encoded);
  return encoded.size();
}

}  // namespace sidestep::protocol
