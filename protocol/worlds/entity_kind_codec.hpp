#pragma once

#include <optional>

#include "protocol/proto/world.pb.h"
#include "sim/game/game.hpp"

namespace sidestep::protocol {

void write_entity_kind(const sim::Game& game, sim::EntityKindId id, v1::EntityKind& out);

/// What world.proto does not name is left at its default. Nothing if a field is out of range.
std::optional<sim::EntityKind> read_entity_kind(const v1::EntityKind& data);

}  // namespace sidestep::protocol
