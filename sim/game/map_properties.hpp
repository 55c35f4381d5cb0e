#pragma once

#include "sim/core/value.hpp"

// The custom properties of a kind of tile or an area are kept as a map names them. Those in the
// inner table `properties` are for clients, and the rest stay on the server.

namespace sidestep::sim {

inline constexpr std::string_view kPublicProperties = "properties";

[[nodiscard]] Table public_properties(const Table& properties);
/// As a script reads them: the public ones beside the rest.
[[nodiscard]] Table all_properties(const Table& properties);

/// Properties of which all are public.
[[nodiscard]] Table as_public(Table shown);
/// Adds each of `upper` to `properties`, and removes any other of its name, public or not.
void overlay_properties(Table& properties, const Table& upper);

}  // namespace sidestep::sim
