#include "client/core/session_core.hpp"

#include <utility>

#include "client/core/script_runner.hpp"
#include "client/core/session_parts.hpp"
#include "sim/core/prefetch.hpp"

namespace sidestep::client {
namespace {

/// Null unless the game has such a level, and it is one of sectors.
const sim::SectorMap* sectors_of(const sim::Game& game, std::uint32_t level) {
  return level < game.levels.size() ? game.levels[level].sectors.get() : nullptr;
}

bool fits(const protocol::Snapshot& snapshot, const sim::Game& game) {
  return snapshot.level < game.levels.size() &&
         std::ranges::all_of(
             snapshot.sectors,
             [&](const protocol::SectorChange& change) {
               const sim::SectorMap* map = sectors_of(game, change.level);
               return map != nullptr && change.sector < map->sectors.size();
             });
}

std::string_view state_name(const protocol::WorldData& world, const protocol::EntityState& entity,
                            const std::vector<std::string>& names, std::size_t state) {
  const std::uint32_t kind = entity.traits.kind;
  if (kind >= world.abilities.size() || world.abilities[kind].max_health == 0) return {};
  return state < names.size() ? names[state] : std::string_view{};
}

bool read_disconnect(std::string_view bytes, std::optional<Ending>& out) {
  int reason = 0;
  std::string_view message;
  std::string_view url;
  protocol::wire::Reader in{bytes};
  while (in.next()) {
    in.read(protocol::schema::Disconnect::reason, reason);
    in.read(protocol::schema::Disconnect::message, message);
    in.read(protocol::schema::Disconnect::url, url);
  }
  out = ending_for(reason, message);
  out->url = url;
  return in.ok();
}

}  // namespace

Ending ending_for(int reason, std::string_view message) {
  std::string code = "disconnected";
  for (const auto& [value, name] : protocol::schema::Disconnect::kReasonNames) {
    if (reason != 0 && value == reason) code = name.substr(std::string_view{"REASON_"}.size());
  }
  for (char& letter : code) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return {code, std::string{message.empty() ? "the server ended the session" : message}};
}

bool ServerPacket::read(std::string_view bytes) {
  using Fields = protocol::schema::ServerPacket;
  snapshot_field = {};
  reliable_field = {};
  compact_snapshot = {};
  messages.clear();
  ending.reset();
  protocol::wire::Reader in{bytes};
  while (in.next()) {
    in.read(Fields::snapshot, snapshot_field);
    in.read(Fields::compact_snapshot, compact_snapshot);
    in.read(Fields::reliable, reliable_field);
    in.read(Fields::messages, messages);
    const auto disconnect = in.get(Fields::disconnect);
    if (disconnect && !read_disconnect(*disconnect, ending)) return false;
  }
  return in.ok() && (!snapshot_field || read_snapshot(snapshot_field.bytes(), snapshot)) &&
         (!reliable_field || read_segment(reliable_field.bytes(), reliable));
}

SessionCore::SessionCore(Transport transport, protocol::WorldData world)
    : transport_{transport},
      world_{std::move(world)},
      tick_{Duration{std::chrono::seconds{1}} / std::max(world_.tick_rate, 1)},
      parts_{new Parts{Pacer{tick_}}} {}

SessionCore::SessionCore(SessionCore&&) noexcept = default;
SessionCore& SessionCore::operator=(SessionCore&&) noexcept = default;
SessionCore::~SessionCore() = default;

SessionCore::Read SessionCore::read_packet(std::span<const std::uint8_t> bytes, Time now) {
  if (ending_) return Read::kOther;
  ServerPacket& packet = parts_->packet;
  if (!packet.read({reinterpret_cast<const char*>(bytes.data()), bytes.size()})) {
    return Read::kMalformed;
  }
  bool readable = !packet.reliable_field || read_reliable();
  for (const std::string_view message : packet.messages)
    readable = readable && read_message(message);
  const Read read = !packet.compact_snapshot.empty() ? read_compact_snapshot(now)
                    : packet.snapshot_field          ? apply_snapshot(packet.snapshot, now)
                                                     : Read::kOther;
  apply_due_tile_changes();
  if (!readable) {
    // Unlike a snapshot, a message is not made good by the next one.
    end({"protocol_error", "the server sent a message that this client cannot read"});
    return Read::kMalformed;
  }
  hear_from_script();
  if (read == Read::kSnapshot) on_snapshot(packet.snapshot, now);
  if (packet.ending) end(*packet.ending);
  return read;
}

bool SessionCore::read_reliable() {
  std::vector<std::string> delivered;
  return channel_.receive(parts_->packet.reliable, delivered) == protocol::reliable::Status::kOk &&
         std::ranges::all_of(delivered,
                             [&](std::string_view bytes) { return read_message(bytes); });
}

bool SessionCore::read_message(std::string_view message) {
  using Fields = protocol::schema::ServerMessage;
  StateMirror& mirror = parts_->mirror;
  bool is_state = false;
  std::optional<std::string_view> custom;
  protocol::wire::Reader in{message};
  while (in.next()) {
    if (const auto body = in.get(Fields::state_change)) {
      is_state = true;
      if (!skims_ && !mirror.read_state_change(*body, view_)) in.fail();
    }
    if (const auto body = in.get(Fields::state_part)) {
      is_state = true;
      has_had_state_part_ = true;
      if (!skims_ && !mirror.read_state_part(*body, view_)) in.fail();
    }
    if (const auto body = in.get(Fields::custom)) custom = body;
    if (const auto body = in.get(Fields::welcome); body && !read_welcome(*body)) in.fail();
    if (const auto body = in.get(Fields::pause); body && !read_pause(*body)) in.fail();
    if (const auto body = in.get(Fields::tile_changes); body && !read_tile_changes(*body))
      in.fail();
    if (const auto body = in.get(Fields::spent_lines); body && !read_spent_lines(*body)) in.fail();
  }
  tell_of_changes();
  if (is_state) pass_tables_to_script();
  return in.ok() && (is_state || (custom ? read_custom(message, *custom) : on_message(message)));
}

void SessionCore::tell_of_changes() {
  for (const std::string& change : parts_->mirror.take_news()) on_change(change);
}

const SharedState& SessionCore::state() const { return parts_->mirror.state(); }

bool SessionCore::read_welcome(std::string_view bytes) {
  entity_ = 0;
  protocol::wire::Reader in{bytes};
  while (in.next()) in.read(protocol::schema::Welcome::entity, *entity_);
  return in.ok();
}

bool SessionCore::read_pause(std::string_view bytes) {
  paused_ = false;
  protocol::wire::Reader in{bytes};
  while (in.next()) in.read(protocol::schema::Pause::paused, paused_);
  return in.ok();
}

bool SessionCore::read_tile_changes(std::string_view bytes) {
  using Fields = protocol::schema::TileChanges;
  TileChanges changes;
  std::uint32_t level = 0;
  std::vector<int> columns;
  std::vector<int> rows;
  std::vector<std::uint32_t> kinds;
  protocol::wire::Reader in{bytes};
  while (in.next()) {
    in.read(Fields::tick, changes.tick);
    in.read(Fields::columns, columns);
    in.read(Fields::rows, rows);
    in.read(Fields::kinds, kinds);
    in.read(Fields::level, level);
  }
  if (!in.ok() || columns.size() != kinds.size() || rows.size() != kinds.size() ||
      level >= world_.game->levels.size()) {
    return false;
  }
  changes.level = static_cast<sim::LevelId>(level);
  const sim::TileMap& tiles = *world_.game->levels[level].map;
  for (std::size_t at = 0; at < kinds.size(); ++at) {
    const sim::Cell cell{columns[at], rows[at]};
    if (!tiles.contains(cell) || kinds[at] >= tiles.kinds.size()) return false;
    changes.tiles.push_back({cell, kinds[at], changes.level});
  }
  for (const sim::Tile& tile : changes.tiles) {
    if (predictor_ && !predictor_->set_tile(changes.tick, tile)) return false;
  }
  parts_->tile_changes.push_back(std::move(changes));
  return true;
}

void SessionCore::apply_due_tile_changes() {
  std::list<TileChanges>& waiting = parts_->tile_changes;
  for (; !waiting.empty() && waiting.front().tick <= view_.tick(); waiting.pop_front()) {
    for (const sim::Tile& tile : waiting.front().tiles) parts_->editor.set(tile, world_.game);
    on_tiles(waiting.front().level, waiting.front().tiles);
  }
}

bool SessionCore::read_spent_lines(std::string_view bytes) {
  using Fields = protocol::schema::SpentLines;
  std::uint32_t tick = 0;
  std::uint32_t level = 0;
  std::vector<std::uint32_t> lines;
  protocol::wire::Reader in{bytes};
  while (in.next()) {
    in.read(Fields::tick, tick);
    in.read(Fields::level, level);
    in.read(Fields::lines, lines);
  }
  const sim::SectorMap* map = sectors_of(*world_.game, level);
  return in.ok() && map != nullptr && std::ranges::all_of(lines, [&](std::uint32_t index) {
           const sim::Line line{index, static_cast<sim::LevelId>(level)};
           return index < map->lines.size() && (!predictor_ || predictor_->spend_line(tick, line));
         });
}

SessionCore::Read SessionCore::read_compact_snapshot(Time now) {
  using Decoder = protocol::compact::Decoder;
  asks_for_compact_ = false;
  protocol::Snapshot& snapshot = parts_->packet.snapshot;
  const std::string_view bytes = parts_->packet.compact_snapshot;
  const Decoder::Read decoded =
      skims_ && !needs_origin_ ? parts_->decoder.glance(bytes, snapshot)
                               : parts_->decoder.read(bytes, skims_ ? nullptr : &view_, snapshot);
  if (decoded == Decoder::Read::kStale) return Read::kOther;
  if (decoded == Decoder::Read::kYes) {
    const Read read = apply_snapshot(snapshot, now);
    if (view_.tick() == snapshot.tick) return read;
  }
  // Unlike a plain snapshot, it is not made good by the next one.
  end({"protocol_error", "the server sent a snapshot that this client cannot read"});
  return Read::kMalformed;
}

SessionCore::Read SessionCore::apply_snapshot(const protocol::Snapshot& snapshot, Time now) {
  if (!fits(snapshot, *world_.game)) return Read::kMalformed;
  const protocol::View::Applied applied = skims_ ? view_.skim(snapshot) : view_.apply(snapshot);
  if (applied == protocol::View::Applied::kStale) return Read::kOther;
  if (!view_.filled().empty()) {
    parts_->mirror.review(view_);
    tell_of_changes();
  }
  if (applied == protocol::View::Applied::kMalformed) return Read::kMalformed;
  snapshot_arrived_ = now;
  snapshot_unacknowledged_ = true;
  last_applied_input_ = std::clamp(snapshot.last_input, last_applied_input_, last_input_);
  input_depth_ = snapshot.input_depth;
  parts_->pacer.observe(input_depth_);
  return !predictor_ || reconcile(snapshot, now) ? Read::kSnapshot : Read::kMalformed;
}

sim::sectors::Planes SessionCore::planes(sim::Sector sector) const {
  return view_.planes(sector).value_or(starting_planes(*world_.game, sector));
}

std::string_view SessionCore::move_state(const protocol::EntityState& entity) const {
  return state_name(world_, entity, world_.move_states, entity.status.move);
}

std::string_view SessionCore::action_state(const protocol::EntityState& entity) const {
  return state_name(world_, entity, world_.action_states, entity.status.action);
}

sim::Traits SessionCore::traits_of_kind(std::uint32_t kind) const {
  const sim::Game& game = predictor_ ? predictor_->game() : *world_.game;
  return kind < game.entity_kinds.size() ? traits_of(game.entity_kinds[kind].ready_made) : 0;
}

Duration SessionCore::input_interval() const { return parts_->pacer.interval(); }
void SessionCore::prefetch() const {
  const auto* first = reinterpret_cast<const char*>(parts_.get());
  sim::prefetch(first, reinterpret_cast<const char*>(&parts_->editor) - first);
  sim::prefetch(inputs_.data(), inputs_.size() * sizeof(Input));
  sim::prefetch(outgoing_.data());
}

Pacer& SessionCore::pacer() { return parts_->pacer; }

void SessionCore::end(Ending ending) {
  if (!ending_) ending_ = std::move(ending);
}

}  // namespace sidestep::client
