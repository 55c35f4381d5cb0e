#include "server/sessions/wire_fields.hpp"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/wire_format_lite.h>

namespace sidestep::server {

bool split_message(std::string_view message, int field, SplitMessage& out) {
  using Wire = google::protobuf::internal::WireFormatLite;
  google::protobuf::io::CodedInputStream in{reinterpret_cast<const std::uint8_t*>(message.data()),
                                            static_cast<int>(message.size())};
  const auto position = [&] { return static_cast<std::size_t>(in.CurrentPosition()); };
  out.taken.clear();
  out.rest.clear();
  std::size_t rest_from = 0;
  for (std::size_t start = 0; start < message.size(); start = position()) {
    const std::uint32_t tag = in.ReadTag();
    if (tag != Wire::MakeTag(field, Wire::WIRETYPE_LENGTH_DELIMITED)) {
      if (!Wire::SkipField(&in, tag)) return false;
      continue;
    }
    int size = 0;
    if (!in.ReadVarintSizeAsInt(&size) || !in.Skip(size)) return false;
    const auto bytes = static_cast<std::size_t>(size);
    out.taken.push_back(message.substr(position() - bytes, bytes));
    out.rest.append(message.substr(rest_from, start - rest_from));
    rest_from = position();
  }
  out.rest.append(message.substr(rest_from));
  return true;
}

}  // namespace sidestep::server
