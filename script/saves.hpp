#pragma once

#include "sim/world/world.hpp"

// The saves of those who are in a room. They are in the world's host data, so whatever restores the
// room restores them as they were at that tick. What these give lasts until the world next changes.

namespace sidestep::script {

/// One that came from the store is under its user_id, from `open_save` until `close_save`. Where
/// there is no store, each is under an integer, and goes with its player.
const sim::Table& all_saves(const sim::Table& host_data);
/// Replaces them all.
void set_all_saves(sim::Table& host_data, sim::Table saves);
sim::Key save_key_of(const sim::World& world, sim::EntityId player);

void open_save(sim::World& world, sim::KeyView key, sim::Table save);
/// Removes it, and gives it.
sim::Table close_save(sim::World& world, sim::KeyView key);

const sim::Table& save_of(const sim::World& world, sim::EntityId player);
void set_save(sim::World& world, sim::EntityId player, sim::Table save);

}  // namespace sidestep::script
