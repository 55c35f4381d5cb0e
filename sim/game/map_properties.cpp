#include "sim/game/map_properties.hpp"

namespace sidestep::sim {
namespace {

Table private_properties(Table properties) {
  if (properties.get(kPublicProperties).table()) properties.set(kPublicProperties, {});
  return properties;
}

}  // namespace

Table public_properties(const Table& properties) {
  const Table* shown = properties.get(kPublicProperties).table();
  return shown ? *shown : Table{};
}

Table all_properties(const Table& properties) {
  Table all = private_properties(properties);
  for (const auto& [key, value] : public_properties(properties)) all.set(view_of(key), value);
  return all;
}

Table as_public(Table shown) {
  Table properties;
  if (!shown.empty()) properties.set(kPublicProperties, std::move(shown));
  return properties;
}

void overlay_properties(Table& properties, const Table& upper) {
  Table shown = public_properties(properties);
  properties = private_properties(std::move(properties));
  for (const auto& [key, value] : private_properties(upper)) {
    properties.set(view_of(key), value);
    shown.set(view_of(key), {});
  }
  for (const auto& [key, value] : public_properties(upper)) {
    shown.set(view_of(key), value);
    properties.set(view_of(key), {});
  }
  if (!shown.empty()) properties.set(kPublicProperties, std::move(shown));
}

}  // namespace sidestep::sim
