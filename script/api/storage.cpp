#include "script/api/storage.hpp"

#include "script/room_status.hpp"
#include "script/saves.hpp"
#include "script/shared_state.hpp"
#include "script/timers.hpp"
#include "sim/core/packed_table.hpp"
#include "sim/predict/player_state.hpp"

namespace sidestep::script::lua {
namespace {

/// For a root that is kept in the host's data.
void set_hosted_table(Context& context, Root root, sim::Table table) {
  if (root.kind == Root::Kind::kPrivate) {
    set_private_state(context.world, root.entity, std::move(table));
  } else if (root.kind == Root::Kind::kPredicted) {
    sim::set_predicted_table(context.world, root.entity, std::move(table));
  } else if (root.kind == Root::Kind::kSave) {
    set_save(context.world, root.entity, std::move(table));
  } else if (root.kind == Root::Kind::kTeamProperties) {
    set_team_properties(context.world, context.team_names[root.team], std::move(table));
  } else if (root.kind == Root::Kind::kMetadata) {
    set_room_metadata(context.world.host_data(), table);
  } else {
    set_room_properties(context.world, std::move(table));
  }
}

std::int64_t most_weight_of(const Context& context, Root::Kind kind) {
  if (kind == Root::Kind::kMetadata) return kMostMetadataBytes;
  if (kind == Root::Kind::kPredicted) return sim::kMaxPredictedBytes;
  return kind == Root::Kind::kSave ? context.limits().save_bytes : context.limits().state_bytes;
}

void warn_partner(const Context& context, Root root) {
  Context& partner = *context.partner;
  if (partner.open_roots.empty()) return;
  if (root.kind == Root::Kind::kTeamProperties) {
    const auto place = partner.team_places.find(context.team_names[root.team]);
    if (place == partner.team_places.end()) return;
    root.team = place->second;
  }
  partner.stale_roots.insert(root);
}

}  // namespace

const sim::Table& table_in(const Context& context, Root root) {
  const sim::World& world = context.world;
  if (root.kind == Root::Kind::kData) {
    return root.entity ? world.data(root.entity) : world.room_data();
  }
  if (root.kind == Root::Kind::kProperties) {
    return root.entity ? world.properties(root.entity) : room_properties(world);
  }
  if (root.kind == Root::Kind::kMetadata) return room_metadata(world.host_data());
  if (root.kind == Root::Kind::kSave) return save_of(world, root.entity);
  if (root.kind == Root::Kind::kPredicted) return sim::predicted_table(world, root.entity);
  return root.entity ? private_state(world, root.entity)
                     : team_properties(world, context.team_names[root.team]);
}

void edit_table_in(Context& context, Root root, Callback<sim::Table&> edit) {
  sim::World& world = context.world;
  if (root.kind == Root::Kind::kData) {
    sim::Table* data = root.entity ? world.edit_data(root.entity) : &world.room_data();
    if (data != nullptr) edit(*data);
    return;
  }
  if (is_gone(world, root)) return;
  if (context.partner != nullptr) warn_partner(context, root);
  if (root.is_entity_properties()) return edit(*world.edit_properties(root.entity));
  // It is taken out meanwhile, since a table that has a copy cannot be changed where it lies.
  sim::Table table = table_in(context, root);
  set_hosted_table(context, root, {});
  edit(table);
  set_hosted_table(context, root, std::move(table));
}

std::int64_t weight_in(const sim::Table& table) {
  return table.empty() ? 0 : static_cast<std::int64_t>(table.weight());
}

std::int64_t weight_of_keeping(const Context& context, Root root) {
  if (root.kind == Root::Kind::kSave) return 0;
  if (root.kind == Root::Kind::kData || root.is_entity_properties()) {
    return static_cast<std::int64_t>(sim::Table{}.weight());
  }
  const bool is_of_team = root.kind == Root::Kind::kTeamProperties;
  return kWeightOfSharedTable + (is_of_team ? std::ssize(context.team_names[root.team]) : 0);
}

bool has_room_for(Context& context, std::int64_t growth) {
  if (growth <= 0) return true;
  sim::World& world = context.world;
  const auto others = static_cast<std::int64_t>(
      weight_of_timers(world) + weight_of_room_and_teams(world) + world.weigh_entity_tables());
  return weight_in(world.room_data()) + others + growth <= context.limits().data_bytes;
}

std::string past_data_limit(const Context& context) {
  return concat(
      {"the room's data would pass limits.script_data_bytes (", context.limits().data_bytes, ")"});
}

void check_room_for(lua_State* lua, std::int64_t growth) {
  Context& context = Context::of(lua);
  if (!has_room_for(context, growth)) raise(lua, past_data_limit(context));
}

std::int64_t size_against_limit(Root::Kind kind, const sim::Table& table) {
  return static_cast<std::int64_t>(kind == Root::Kind::kPredicted ? sim::packed_size(table)
                                                                  : table.weight());
}

std::int64_t size_against_limit(Root::Kind kind, sim::KeyView key, const sim::Value& value) {
  return static_cast<std::int64_t>(kind == Root::Kind::kPredicted
                                       ? sim::packed_size(key, value)
                                       : sim::Table::weight_of(key, value));
}

bool may_grow(const Context& context, Root::Kind kind, const sim::Table& shared,
              std::int64_t growth) {
  const std::int64_t most = most_weight_of(context, kind);
  return growth <= 0 || size_against_limit(kind, shared) + growth <= most;
}

std::string past_state_limit(const Context& context, Root::Kind kind) {
  if (kind == Root::Kind::kMetadata) {
    return concat({"the metadata would pass ", kMostMetadataBytes, " bytes, counted as data is"});
  }
  if (kind == Root::Kind::kPredicted) {
    return concat({"the predicted table would pass ", sim::kMaxPredictedBytes,
                   " bytes; keep what is larger in private"});
  }
  if (kind == Root::Kind::kSave) {
    return concat({"the save would pass limits.save_bytes (", context.limits().save_bytes, ")"});
  }
  return concat({kind == Root::Kind::kPrivate ? "the private table" : "the properties",
                 " would pass limits.script_state_bytes (", context.limits().state_bytes, ")"});
}

}  // namespace sidestep::script::lua
