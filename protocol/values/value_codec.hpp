#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "protocol/proto/value.pb.h"
#include "sim/core/value.hpp"

namespace sidestep::protocol {

/// How deep tables may nest on the wire. Protobuf's parsers give up not far beyond twice this.
inline constexpr int kMaxWireDepth = 16;
inline constexpr std::size_t kMaxMessageNameBytes = 64;
/// Of one entity's properties, as they are encoded.
inline constexpr std::size_t kMaxPropertyBytes = 256;

using Fields = google::protobuf::Map<std::string, v1::Value>;

/// Why a custom message cannot be sent, if it cannot. Its size is for the sender to check.
std::optional<std::string> find_message_fault(std::string_view name, const sim::Value& value);
/// Why clients would not be shown all of an entity's properties, if they would not.
std::optional<std::string> find_properties_fault(const sim::Table& properties);
/// Those that clients are shown: each that has no fault and still fits, in the order of their keys.
sim::Table shown_properties(const sim::Table& properties);

/// Both leave out whatever has a fault.
void write_value(const sim::Value& value, v1::Value& out);
void write_fields(const sim::Table& table, Fields& out);

/// Both give nothing if it nests too deep.
std::optional<sim::Value> read_value(const v1::Value& data);
std::optional<sim::Table> read_fields(const Fields& data);

}  // namespace sidestep::protocol
