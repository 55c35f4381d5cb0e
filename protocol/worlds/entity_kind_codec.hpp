#pragma once

#include <string>
#include <string_view>

#include "protocol/worlds/world_data.hpp"

namespace sidestep::protocol {

/// Appends the fields of an EntityKind of world.proto.
void write_entity_kind(const sim::Game& game, sim::EntityKindId id, std::string& out);

/// What world.proto does not name is left at its default. False if the bytes are damaged, or a
/// field is out of range.
bool read_entity_kind(std::string_view bytes, sim::EntityKind& kind, Abilities& abilities);

}  // namespace sidestep::protocol
