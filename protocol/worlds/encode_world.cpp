#include <sodium.h>

#include <algorithm>
#include <map>

#include "protocol/proto/schema.hpp"
#include "protocol/values/value_codec.hpp"
#include "protocol/wire/writer.hpp"
#include "protocol/worlds/world_data.hpp"
#include "sim/characters/appearance.hpp"
#include "sim/characters/cooldowns.hpp"
#include "sim/core/intent.hpp"
#include "sim/game/game_fields.hpp"
#include "sim/game/map_properties.hpp"
#include "sim/predict/flat_codec.hpp"
#include "sim/predict/payloads.hpp"
#include "sim/sectors/room/specials.hpp"

namespace sidestep::protocol {
namespace {

static_assert(static_cast<int>(sim::WorldKind::kSideView) == schema::WORLD_KIND_SIDE_VIEW &&
              static_cast<int>(sim::WorldKind::kIsometric) == schema::WORLD_KIND_ISOMETRIC &&
              static_cast<int>(sim::WorldKind::kSectors) == schema::WORLD_KIND_SECTORS);

// What is shown

/// Gives the id that each kind is now shown as.
std::vector<sim::TileKindId> hide_private_kinds(sim::Level& level) {
  auto map = std::make_shared<sim::TileMap>(*level.map);
  std::map<std::pair<std::string, std::uint64_t>, sim::TileKindId> first_alike;
  std::vector<sim::TileKindId> shown_as;
  for (sim::TileKind& kind : map->kinds) {
    kind.properties = sim::public_properties(kind.properties);
    std::string fields;
    sim::flat::write(kind, sim::TileKind{}, fields);
    const auto id = static_cast<sim::TileKindId>(shown_as.size());
    const sim::TileKindId first =
        first_alike.try_emplace({std::move(fields), kind.properties.hash()}, id).first->second;
    shown_as.push_back(map->kinds[first] == kind ? first : id);
  }
  for (sim::TileKindId& cell : map->cells) cell = shown_as[cell];
  level.map = std::move(map);
  return shown_as;
}

/// A WAD's things say where every monster and item starts.
void hide_things(sim::Level& level) {
  auto map = std::make_shared<sim::SectorMap>(*level.sectors);
  std::erase_if(map->things, [](const sim::sectors::MapThing& thing) {
    return thing.type != sim::sectors::kTeleportExit;
  });
  level.sectors = std::move(map);
}

/// Of a behaviour that they do not predict, clients are told only that a kind has it.
void hide_unpredicted(sim::ReadyMade& made) {
  sim::ReadyMade::describe([&]<class Part>(sim::ReadyMadeMember<Part> part) {
    if (made.*part && !(Part::kTraits & sim::trait::kPredicted)) made.*part = Part{};
  });
}

/// All of a game that anyone may fetch: what clients need to draw it and to predict their own
/// moves, and the custom properties that it names as public. Every id stays as it was. It
/// overwrites any `tile_kinds`.
sim::Game public_game(const sim::Game& game, PublicTileKinds* tile_kinds) {
  sim::Game shown = sim::for_clients(game);
  for (sim::AreaKind& area : shown.areas) area.properties = sim::public_properties(area.properties);
  for (sim::EntityKind& kind : shown.entity_kinds) hide_unpredicted(kind.ready_made);
  PublicTileKinds shown_as;
  for (sim::Level& level : shown.levels) {
    shown_as.push_back(hide_private_kinds(level));
    if (level.sectors) hide_things(level);
    level.layout.reset();
  }
  if (tile_kinds != nullptr) *tile_kinds = std::move(shown_as);
  return shown;
}

// Tiles

void write_behaviour(const sim::TileBehaviour& behaviour, wire::Writer& writer) {
  if (const auto* redirect = std::get_if<sim::Redirect>(&behaviour)) {
    writer.nest(schema::TileKind::redirect, [&] {
      writer.write(schema::Redirect::heading, redirect->heading);
      writer.write(schema::Redirect::distance, redirect->distance);
    });
  } else if (const auto* teleport = std::get_if<sim::Teleport>(&behaviour)) {
    writer.nest(schema::TileKind::teleport, [&] {
      writer.write(schema::Teleport::x, teleport->to.x);
      writer.write(schema::Teleport::y, teleport->to.y);
      if (teleport->level) writer.write(schema::Teleport::level, *teleport->level);
    });
  } else if (const auto* conveyor = std::get_if<sim::Conveyor>(&behaviour)) {
    writer.nest(schema::TileKind::conveyor, [&] {
      writer.write(schema::Conveyor::heading, conveyor->heading);
      writer.write(schema::Conveyor::speed, conveyor->speed.raw);
    });
  }
}

void write_tile_kind(const sim::TileKind& kind, wire::Writer& writer) {
  using Fields = schema::TileKind;
  writer.write(Fields::name, kind.name);
  writer.write(Fields::solid, kind.solid);
  if (kind.shape) writer.write(Fields::shape, *kind.shape + 1);
  writer.write(Fields::no_entry, kind.no_entry.bits);
  writer.write(Fields::no_exit, kind.no_exit.bits);
  write_behaviour(kind.behaviour, writer);
  writer.write(Fields::layers, kind.layers);
  encode_properties(Fields::properties.number, kind.properties, writer);
  writer.write(Fields::floor_height, kind.floor_height);
  if (kind.ramp != sim::Ramp{}) {
    writer.nest(Fields::ramp, [&] {
      writer.write(schema::Ramp::heading, kind.ramp.heading);
      writer.write(schema::Ramp::rise, kind.ramp.rise);
    });
  }
  if (kind.one_way_top) writer.write(Fields::one_way_top, *kind.one_way_top);
  writer.write(Fields::ladder, kind.ladder);
  writer.write(Fields::water, kind.water);
  if (kind.grip != sim::kUsualGrip) writer.write(Fields::grip, kind.grip.raw);
  if (kind.one_way_shape) writer.write(Fields::one_way_shape, *kind.one_way_shape + 1);
  if (kind.pace != sim::kUsualPace) writer.write(Fields::pace, kind.pace.raw);
}

template <class Id>
std::vector<std::uint32_t> runs_of(const std::vector<Id>& cells) {
  std::vector<std::uint32_t> runs;
  for (auto run = cells.begin(); run != cells.end();) {
    const auto end = std::find_if(run, cells.end(), [&](Id id) { return id != *run; });
    runs.push_back(static_cast<std::uint32_t>(end - run));
    runs.push_back(*run);
    run = end;
  }
  return runs;
}

void write_shape(const sim::Shape& shape, wire::Writer& writer) {
  std::vector<std::uint32_t> spans;
  const auto [width, height] = shape.size();
  const std::size_t row_words = shape.words().size() / height;
  for (int y = 0; y < height; ++y) {
    const auto solid = [&](int x) { return shape.words()[y * row_words + x / 64] >> x % 64 & 1; };
    for (int x = 0; x < width; ++x) {
      const int first = x;
      while (x < width && solid(x)) ++x;
      if (x == first) continue;
      for (const int number : {y, first, x - first}) spans.push_back(number);
    }
  }
  writer.write(schema::Shape::spans, spans);
}

void write_spawn(sim::Point spawn, wire::Writer& writer) {
  writer.write(schema::Point::x, spawn.x);
  writer.write(schema::Point::y, spawn.y);
}

void write_tile_map(const sim::TileMap& map, wire::Writer& writer) {
  using Fields = schema::TileMap;
  writer.write(Fields::tile_width, map.tile.width);
  writer.write(Fields::tile_height, map.tile.height);
  writer.write(Fields::first_column, map.first.column);
  writer.write(Fields::first_row, map.first.row);
  writer.write(Fields::columns, map.columns);
  writer.write(Fields::rows, map.rows);
  writer.nest_each(Fields::kinds, map.kinds, write_tile_kind);
  writer.nest_each(Fields::shapes, map.shapes, write_shape);
  writer.write(Fields::runs, runs_of(map.cells));
  writer.nest_each(Fields::spawns, map.spawns, write_spawn);
  writer.write(Fields::area_runs, runs_of(map.areas));
}

// Sectors

schema::Line::Effect effect_of(const sim::Special& special) {
  using enum sim::Effect;
  switch (special.effect) {
    case kOpenAndClose:
    case kOpen:
    case kClose:
    case kCloseAndOpen:
      return schema::Line::EFFECT_DOOR;
    case kLift:
      return schema::Line::EFFECT_LIFT;
    case kDownToLowest:
    case kDownToHighest:
    case kDownToAboveHighest:
    case kUpToNext:
    case kUpToCeiling:
      return schema::Line::EFFECT_FLOOR;
    case kTeleport:
      return schema::Line::EFFECT_TELEPORT;
    case kExit:
    case kSecretExit:
      break;
  }
  return schema::Line::EFFECT_EXIT;
}

schema::Line::Trigger trigger_of(const sim::Special& special) {
  if (special.trigger == sim::Trigger::kWalk) return schema::Line::TRIGGER_WALK;
  return special.trigger == sim::Trigger::kShot ? schema::Line::TRIGGER_SHOOT
                                                : schema::Line::TRIGGER_USE;
}

void write_line(const sim::sectors::MapLine& line, wire::Writer& writer) {
  using Fields = schema::Line;
  writer.write(Fields::x1, line.from.x);
  writer.write(Fields::y1, -line.from.y);
  writer.write(Fields::x2, line.to.x);
  writer.write(Fields::y2, -line.to.y);
  writer.write(Fields::front, line.front);
  if (line.is_two_sided()) writer.write(Fields::back, line.back);
  writer.write(Fields::flags, line.flags);
  writer.write(Fields::special, line.special);
  writer.write(Fields::tag, line.tag);
  if (const std::optional<sim::Special> special = sim::find_special(line.special)) {
    writer.write(Fields::effect, effect_of(*special));
    writer.write(Fields::trigger, trigger_of(*special));
  }
}

void write_sector(const sim::sectors::MapSector& sector, wire::Writer& writer) {
  using Fields = schema::Sector;
  writer.write(Fields::floor, sector.floor);
  writer.write(Fields::ceiling, sector.ceiling);
  writer.write(Fields::light, sector.light);
  writer.write(Fields::special, sector.special);
  writer.write(Fields::tag, sector.tag);
  // A WAD's names may hold any bytes, but a Protobuf string must be UTF-8.
  std::string texture = sector.floor_texture;
  for (char& letter : texture) letter = letter >= ' ' && letter <= '~' ? letter : '?';
  writer.write(Fields::floor_texture, texture);
}

// The game

void write_level(const sim::Level& level, wire::Writer& writer) {
  writer.write(schema::Level::name, level.name);
  writer.nest(schema::Level::map, [&] { write_tile_map(*level.map, writer); });
  if (!level.sectors) return;
  writer.nest(schema::Level::sectors, [&] {
    writer.nest_each(schema::SectorMap::lines, level.sectors->lines, write_line);
    writer.nest_each(schema::SectorMap::sectors, level.sectors->sectors, write_sector);
  });
}

void write_area(const sim::AreaKind& area, wire::Writer& writer) {
  writer.write(schema::Area::name, area.name);
  encode_properties(schema::Area::properties.number, area.properties, writer);
}

std::vector<std::uint32_t> cooldowns_by_state(const sim::Tuning& tuning) {
  const sim::Cooldowns cooldowns = sim::cooldowns_of(tuning);
  std::vector<std::uint32_t> ticks;
  if (cooldowns == sim::Cooldowns{}) return ticks;
  for (const std::string_view state : sim::action_state_names()) {
    const auto at = std::ranges::find(sim::kAbilityNames, state) - sim::kAbilityNames.begin();
    ticks.push_back(at < std::ssize(cooldowns.ticks) ? cooldowns.ticks[at] : 0U);
  }
  return ticks;
}

void write_character(const sim::Tuning& tuning, sim::WorldKind world, wire::Writer& writer) {
  std::uint32_t buttons = 0;
  for (const auto& [button, works] : {
           std::pair{sim::kJumpButton, tuning.jump.enabled},
           std::pair{sim::kAttackButton, tuning.attack.enabled},
           std::pair{sim::kBlockButton, tuning.block.enabled},
           std::pair{sim::kDodgeButton, tuning.roll.enabled},
           std::pair{sim::kUseButton, world == sim::WorldKind::kSectors},
           std::pair{sim::kWieldButton, tuning.wield.enabled},
           std::pair{sim::kSitButton, tuning.sit},
           std::pair{sim::kChargeButton, tuning.charge.enabled},
           std::pair{sim::kShootButton, tuning.shoot.enabled},
           std::pair{sim::kGlideButton, tuning.glide.enabled},
       }) {
    if (works) buttons |= button;
  }
  writer.write(schema::Character::max_health, tuning.health);
  writer.write(schema::Character::buttons, buttons);
  if (tuning.attack.enabled) writer.write(schema::Character::reach, tuning.attack.reach);
  writer.write(schema::Character::cooldown_ticks, cooldowns_by_state(tuning));
}

bool is_projectile(const sim::Game& game, const std::string& name) {
  return std::ranges::any_of(game.entity_kinds, [&](const sim::EntityKind& kind) {
    return kind.tuning && kind.tuning->shoot.enabled && kind.tuning->shoot.projectile == name;
  });
}

void write_entity_kind(const sim::Game& game, sim::EntityKindId id, wire::Writer& writer) {
  using Fields = schema::EntityKind;
  const sim::EntityKind& kind = game.entity_kinds[id];
  std::vector<int> lips;
  for (const auto [low, high] : kind.spec.lips.edges) lips.insert(lips.end(), {low, high});
  writer.write(Fields::name, kind.name);
  writer.write(Fields::width, kind.spec.size.width);
  writer.write(Fields::height, kind.spec.size.height);
  writer.write(Fields::solid, kind.spec.solid);
  writer.write(Fields::speed, kind.spec.speed.raw);
  writer.write(Fields::lips, lips);
  const sim::ReadyMade& made = kind.ready_made;
  writer.write(Fields::no_entry, made.no_entry.bits);
  writer.write(Fields::no_exit, made.no_exit.bits);
  writer.write(Fields::pushable, made.pushable.has_value());
  writer.write(Fields::pickup, made.pickup.has_value());
  if (made.plate) writer.write(Fields::plate, made.plate->channel);
  if (made.door) writer.write(Fields::door, made.door->channel);
  writer.write(Fields::wanders, made.wander.has_value());
  writer.write(Fields::follows, made.follow.has_value());
  writer.write(Fields::flees, made.flee.has_value());
  writer.write(Fields::platform, made.platform.has_value());
  writer.write(Fields::depth, kind.spec.depth);
  writer.write(Fields::one_way, kind.spec.one_way);
  writer.write(Fields::step_height, kind.spec.step_height);
  writer.write(Fields::projectile, is_projectile(game, kind.name));
  if (const sim::Tuning* tuning = game.tuning_of(id)) {
    writer.nest(Fields::character, [&] { write_character(*tuning, game.kind, writer); });
  }
  encode_properties(Fields::properties.number, kind.properties, writer);
}

}  // namespace

[[gnu::cold]] std::string encode_world(const WorldData& world, PublicTileKinds* tile_kinds) {
  using Fields = schema::WorldData;
  const sim::Game game = public_game(*world.game, tile_kinds);
  std::string out;
  wire::Writer writer{out};
  writer.nest_each(Fields::levels, game.levels, write_level);
  for (std::size_t id = 0; id < game.entity_kinds.size(); ++id) {
    writer.nest(Fields::entity_kinds,
                [&] { write_entity_kind(game, static_cast<sim::EntityKindId>(id), writer); });
  }
  writer.write(Fields::tick_rate, world.tick_rate);
  writer.write(Fields::view_width, world.view.width);
  writer.write(Fields::view_height, world.view.height);
  writer.nest_each(Fields::areas, game.areas, write_area);
  writer.write(Fields::layers, game.layer_names);
  writer.write(Fields::start_level, game.start_level);
  writer.write(Fields::rules, sim::pack_rules({game, world.tick_rate}));
  writer.write(Fields::kind, game.kind);
  for (const std::string_view name : sim::kButtonNames) writer.write(Fields::buttons, name);
  for (const auto name : sim::move_state_names()) writer.write(Fields::move_states, name);
  for (const auto name : sim::action_state_names()) writer.write(Fields::action_states, name);
  return out;
}

std::string hash_world(std::string_view bytes) {
  std::array<unsigned char, 16> hash{};
  crypto_generichash(hash.data(), hash.size(), reinterpret_cast<const unsigned char*>(bytes.data()),
                     bytes.size(), nullptr, 0);
  std::array<char, 2 * hash.size() + 1> hex{};
  return sodium_bin2hex(hex.data(), hex.size(), hash.data(), hash.size());
}

}  // namespace sidestep::protocol
