#pragma once

#include <list>

#include "client/core/pacer.hpp"
#include "client/core/plane_history.hpp"
#include "client/core/state_mirror.hpp"
#include "protocol/snapshots/compact/decoder.hpp"
#include "protocol/wire/reader.hpp"
#include "sim/predict/map_editor.hpp"

namespace sidestep::client {

/// The message of that name in game.proto, as it came. It points into the bytes that it was read
/// from. Reuse one, and reading allocates nothing but an ending.
struct ServerPacket {
  /// Overwrites it all. False if the bytes are damaged.
  [[nodiscard]] bool read(std::string_view bytes);

  protocol::wire::Submessage snapshot_field;
  protocol::wire::Submessage reliable_field;
  std::string_view compact_snapshot;
  protocol::Snapshot snapshot;  ///< Stale unless its field came, as is `reliable`.
  protocol::reliable::Segment reliable;
  std::vector<std::string_view> messages;
  std::optional<Ending> ending;
};

/// What some cells of one level are from `tick` on.
struct TileChanges {
  std::uint32_t tick = 0;
  sim::LevelId level = 0;
  std::vector<sim::Tile> tiles;
};

struct SessionCore::Parts {
  Pacer pacer;
  std::list<TileChanges> tile_changes;  ///< They wait here until the view is at their tick.
  protocol::compact::Decoder decoder;
  ServerPacket packet;  ///< The last that was read. It is kept for its memory.
  // `prefetch` stops here.
  sim::MapEditor editor;
  StateMirror mirror;
  sim::Table script;  ///< The mirror's, when it was last looked at.
  /// The names of the world's own states, from when a script first brings its lists.
  std::vector<std::string> built_in_moves;
  std::vector<std::string> built_in_actions;
};

}  // namespace sidestep::client
