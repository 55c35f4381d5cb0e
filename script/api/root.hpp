#pragma once

#include <cstdint>
#include <string_view>

#include "sim/core/id.hpp"

namespace sidestep::script::lua {

enum class Form : std::uint8_t {
  kSaved,   ///< Stays on the server. It may hold any bytes, entities, and parts of the map.
  kPublic,  ///< To or from the outside. Text is UTF-8, and an entity turns into its id.
};

/// Names one of the world's outermost tables that a script can change. All but data leave the room:
/// a save for the store, and the rest for clients.
struct Root {
  enum class Kind : std::uint8_t {
    kData,
    kProperties,
    kPrivate,
    kTeamProperties,
    kMetadata,
    kSave,
    kPredicted
  };
  static constexpr std::size_t kKindCount = 7;

  [[nodiscard]] Form form() const { return kind == Kind::kData ? Form::kSaved : Form::kPublic; }
  [[nodiscard]] bool is_entity_properties() const { return kind == Kind::kProperties && entity; }
  friend auto operator<=>(const Root&, const Root&) = default;

  Kind kind = Kind::kData;
  sim::EntityId entity;    ///< Null for the room's, and for a team's.
  std::uint32_t team = 0;  ///< Its place in `Context::team_names`.
};

/// As a script calls it.
constexpr std::string_view name_of(Root::Kind kind) {
  constexpr std::string_view kNames[Root::kKindCount] = {
      "data", "properties", "private", "properties", "metadata", "save", "predicted"};
  return kNames[static_cast<std::size_t>(kind)];
}

}  // namespace sidestep::script::lua
