#include "client/native/session.hpp"

#include <google/protobuf/arena.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include "protocol/netcode/packet.hpp"
#include "protocol/snapshots/snapshot.hpp"

namespace sidestep::client {
namespace {

using protocol::reliable::Status;

constexpr std::size_t kMaxInputsInPacket = 32;
/// An input that was lost this many times running would come too late to be applied.
constexpr std::uint32_t kInputRepeats = 8;
constexpr Duration kIdleWebSocketInterval = std::chrono::seconds{1};
constexpr protocol::reliable::Limits kMessageLimits{.max_receive_bytes = std::size_t{16} << 20};

/// A message whose parts are on the stack, as far as they fit.
template <class Message>
class OnStack {
 public:
  Message& operator*() { return *message_; }

 private:
  alignas(8) std::array<char, 8192> space_;
  google::protobuf::Arena arena_{space_.data(), space_.size()};
  Message* message_ = google::protobuf::Arena::CreateMessage<Message>(&arena_);
};

sim::Microseconds microseconds_of(Time time) {
  return std::chrono::floor<std::chrono::microseconds>(time.time_since_epoch()).count();
}

bool fits(const v1::TileChanges& changes, const sim::Game& game) {
  const int count = changes.kinds_size();
  if (changes.columns_size() != count || changes.rows_size() != count ||
      changes.level() >= game.levels.size()) {
    return false;
  }
  const sim::TileMap& map = *game.levels[changes.level()].map;
  for (int i = 0; i < count; ++i) {
    if (!map.contains({changes.columns(i), changes.rows(i)})) return false;
    if (changes.kinds(i) >= map.kinds.size()) return false;
  }
  return true;
}

/// Null unless the game has such a level, and it is one of sectors.
const sim::SectorMap* sectors_of(const sim::Game& game, std::uint32_t level) {
  return level < game.levels.size() ? game.levels[level].sectors.get() : nullptr;
}

bool fits(const v1::Snapshot& snapshot, const sim::Game& game) {
  return snapshot.level() < game.levels.size() &&
         std::ranges::all_of(
             snapshot.sectors(),
             [&](const v1::SectorChange& change) {
               const sim::SectorMap* map = sectors_of(game, change.level());
               return map != nullptr && change.sector() < map->sectors.size();
             });
}

std::string_view state_name(const protocol::WorldData& world, const protocol::EntityState& entity,
                            const std::vector<std::string>& names, std::size_t state) {
  const std::uint32_t kind = entity.traits.kind;
  if (kind >= world.abilities.size() || world.abilities[kind].max_health == 0) return {};
  return state < names.size() ? names[state] : std::string_view{};
}

sim::Tile tile_of(const v1::TileChanges& changes, int index) {
  return {{changes.columns(index), changes.rows(index)},
          changes.kinds(index),
          static_cast<sim::LevelId>(changes.level())};
}

}  // namespace

Ending ending_for(int reason, const std::string& message) {
  std::string code = "disconnected";
  if (reason != 0 && v1::Disconnect::Reason_IsValid(reason)) {
    code = v1::Disconnect::Reason_Name(reason).substr(std::string_view{"REASON_"}.size());
    for (char& letter : code) letter = static_cast<char>(std::tolower(letter));
  }
  return {code, message.empty() ? "the server ended the session" : message};
}

Session::Session(Transport transport, protocol::WorldData world)
    : transport_{transport},
      world_{std::move(world)},
      tick_{Duration{std::chrono::seconds{1}} / std::max(world_.tick_rate, 1)},
      channel_{kMessageLimits} {}

Session::Read Session::read_packet(std::span<const std::uint8_t> bytes, Time now) {
  if (ending_) return Read::kOther;
  OnStack<v1::ServerPacket> held;
  v1::ServerPacket& packet = *held;
  if (!packet.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) return Read::kMalformed;

  bool readable = !packet.has_reliable() || read_reliable(packet.reliable());
  for (v1::ServerMessage& message : *packet.mutable_messages()) {
    readable = readable && read_message(std::move(message));
  }
  const Read read = packet.has_snapshot() ? read_snapshot(packet.snapshot(), now) : Read::kOther;
  apply_tile_changes();
  if (!readable) {
    // Unlike a snapshot, a message is not made good by the next one.
    end({"protocol_error", "the server sent a message that this client cannot read"});
    return Read::kMalformed;
  }
  if (packet.has_disconnect()) {
    end(ending_for(packet.disconnect().reason(), packet.disconnect().message()));
  }
  return read;
}

bool Session::read_reliable(const v1::Reliable& reliable) {
  std::vector<std::string> delivered;
  const std::string field = reliable.SerializeAsString();
  protocol::reliable::Segment segment;
  if (!read_segment(field, segment) || channel_.receive(segment, delivered) != Status::kOk)
    return false;
  for (const std::string& bytes : delivered) {
    v1::ServerMessage message;
    if (!message.ParseFromString(bytes) || !read_message(std::move(message))) return false;
  }
  return true;
}

bool Session::read_message(v1::ServerMessage message) {
  if (message.has_welcome()) entity_ = message.welcome().entity();
  if (message.has_tile_changes()) {
    const v1::TileChanges& changes = message.tile_changes();
    if (!fits(changes, *world_.game)) return false;
    for (int i = 0; predictor_ && i < changes.kinds_size(); ++i) {
      if (!predictor_->set_tile(changes.tick(), tile_of(changes, i))) return false;
    }
    waiting_changes_.push_back(changes);
  }
  if (message.has_spent_lines() && !read_spent_lines(message.spent_lines())) return false;
  inbox_.push_back(std::move(message));
  return true;
}

bool Session::read_spent_lines(const v1::SpentLines& spent) {
  const sim::SectorMap* map = sectors_of(*world_.game, spent.level());
  if (map == nullptr) return false;
  for (const std::uint32_t index : spent.lines()) {
    const sim::Line line{index, static_cast<sim::LevelId>(spent.level())};
    if (index >= map->lines.size()) return false;
    if (predictor_ && !predictor_->spend_line(spent.tick(), line)) return false;
  }
  return true;
}

Session::Read Session::read_snapshot(const v1::Snapshot& snapshot, Time now) {
  if (!fits(snapshot, *world_.game)) return Read::kMalformed;
  const std::string bytes = snapshot.SerializeAsString();
  protocol::Snapshot read;
  if (!protocol::read_snapshot(bytes, read)) return Read::kMalformed;
  const protocol::View::Applied applied = skims_ ? view_.skim(read) : view_.apply(read);
  if (applied == protocol::View::Applied::kStale) return Read::kOther;
  if (applied == protocol::View::Applied::kMalformed) return Read::kMalformed;
  snapshot_arrived_ = now;
  snapshot_unacknowledged_ = true;
  last_applied_input_ = std::clamp(snapshot.last_input(), last_applied_input_, last_input_);
  average_depth_ += (snapshot.input_depth() - average_depth_) / 8;
  return !predictor_ || reconcile(snapshot, now) ? Read::kSnapshot : Read::kMalformed;
}

bool Session::predict() {
  if (world_.rules) predictor_ = sim::Predictor::from_rules(*world_.rules);
  return predictor_ != nullptr;
}

bool Session::reconcile(const v1::Snapshot& snapshot, Time now) {
  bool sound = true;
  for (const v1::SectorChange& change : snapshot.sectors()) {
    sound &= predictor_->set_plane(snapshot.tick(), change.state());
  }
  for (const auto& [id, place, traits, stance, status] : view_.slots()) {
    if (id == 0) continue;
    sound &= predictor_->see(id, place.corner, stance.elevation,
                             static_cast<sim::Facing>(place.facing), traits.body);
  }
  return predictor_->reconcile(entity_.value_or(0), snapshot.tick(), snapshot.last_input(),
                               {snapshot.x(), snapshot.y()}, snapshot.own(),
                               microseconds_of(now)) &&
         sound;
}

std::optional<sim::Pose> Session::pose(std::uint32_t entity, Time now) const {
  return predictor_ ? predictor_->pose(entity, microseconds_of(now)) : std::nullopt;
}

sim::sectors::Planes Session::planes(sim::Sector sector) const {
  const sim::sectors::MapSector& start =
      world_.game->levels[sector.level].sectors->sectors[sector.index];
  return view_.planes(sector).value_or(sim::sectors::Planes{
      sim::Fixed::from_pixels(start.floor), sim::Fixed::from_pixels(start.ceiling)});
}

std::string_view Session::move_state(const protocol::EntityState& entity) const {
  return state_name(world_, entity, world_.move_states, entity.status.move);
}

std::string_view Session::action_state(const protocol::EntityState& entity) const {
  return state_name(world_, entity, world_.action_states, entity.status.action);
}

void Session::apply_tile_changes() {
  auto changes = waiting_changes_.begin();
  for (; changes != waiting_changes_.end() && changes->tick() <= view_.tick(); ++changes) {
    sim::TileMap& map = own_map(changes->level());
    for (int i = 0; i < changes->kinds_size(); ++i) {
      const sim::Tile tile = tile_of(*changes, i);
      map.cells[map.index_of(tile.cell)] = tile.kind;
    }
  }
  waiting_changes_.erase(waiting_changes_.begin(), changes);
}

sim::TileMap& Session::own_map(std::uint32_t level) {
  if (!own_game_) world_.game = own_game_ = std::make_shared<sim::Game>(*world_.game);
  own_maps_.resize(own_game_->levels.size());
  std::shared_ptr<const sim::TileMap>& shown = own_game_->levels[level].map;
  if (!own_maps_[level]) shown = own_maps_[level] = std::make_shared<sim::TileMap>(*shown);
  return *own_maps_[level];
}

bool Session::has_news(Time now) const {
  if (ending_) return false;
  if (last_written_input_ != last_input_) return true;
  const Duration quiet = now - last_written_;
  if (transport_ == Transport::kWebSocket) {
    return !outbox_.empty() || quiet >= kIdleWebSocketInterval;
  }
  // A player's acknowledgements ride on inputs, so they wait long enough for the next one.
  const bool repeat_due = snapshot_unacknowledged_ && quiet >= tick_ * 3 / 2;
  return repeat_due || channel_.has_news(now);
}

void Session::write_packet(Time now, std::vector<std::uint8_t>& out) {
  OnStack<v1::ClientPacket> held;
  v1::ClientPacket& packet = *held;
  write_inputs(packet);
  if (transport_ == Transport::kUdp) {
    packet.set_acked_tick(view_.acknowledgement().tick);
    packet.set_acked_before(view_.acknowledgement().before);
    if (view_.tick() != 0) {
      const auto delay = std::chrono::floor<std::chrono::milliseconds>(now - snapshot_arrived_);
      packet.set_ack_delay_ms(static_cast<std::uint32_t>(delay.count()));
    }
    if (channel_.has_news(now)) {
      const std::size_t budget = protocol::netcode::kMaxPayloadBytes - packet.ByteSizeLong();
      std::string field;
      if (channel_.fill(field, budget, now)) packet.mutable_reliable()->ParseFromString(field);
    }
    // A payload cannot be empty.
    if (packet.ByteSizeLong() == 0) packet.mutable_reliable();
  } else if (!outbox_.empty()) {
    // One a frame, so that several small messages never add up to a frame past the server's limit.
    outbox_bytes_ -= outbox_.front().ByteSizeLong() + 1;
    *packet.add_messages() = std::move(outbox_.front());
    outbox_.erase(outbox_.begin());
  }
  out.resize(packet.ByteSizeLong());
  packet.SerializeWithCachedSizesToArray(out.data());
  snapshot_unacknowledged_ = false;
  last_written_ = now;
}

void Session::write_inputs(v1::ClientPacket& packet) {
  std::uint32_t count = last_input_ - last_written_input_;
  if (transport_ == Transport::kUdp) {
    count = std::max(count, std::min(last_input_ - last_applied_input_, kInputRepeats));
  }
  const auto newest = std::span{inputs_}.last(std::min<std::size_t>(count, inputs_.size()));
  std::uint32_t sequence = last_input_ - static_cast<std::uint32_t>(newest.size());
  for (const Input& input : newest) {
    v1::Input& out = *packet.add_inputs();
    out.set_sequence(++sequence);
    out.set_stick_x(std::clamp(input.stick_x, -127, 127));
    out.set_stick_y(std::clamp(input.stick_y, -127, 127));
    out.set_buttons(input.buttons);
    out.set_aim(input.aim);
    out.set_shown_tick(input.shown_tick);
  }
  last_written_input_ = last_input_;
  if (inputs_.size() > kInputRepeats) inputs_.erase(inputs_.begin(), inputs_.end() - kInputRepeats);
}

std::uint32_t Session::add_input(const Input& input, Time now) {
  if (inputs_.size() == kMaxInputsInPacket) inputs_.erase(inputs_.begin());
  inputs_.push_back(input);
  if (input.shown_tick == 0) inputs_.back().shown_tick = view_.tick();
  ++last_input_;
  if (predictor_) {
    predictor_->input(last_input_, {{input.stick_x, input.stick_y}, input.buttons, input.aim},
                      microseconds_of(now));
  }
  return last_input_;
}

Duration Session::input_interval() const {
  if (average_depth_ > 2) return tick_ * 105 / 100;
  if (average_depth_ < 0.5) return tick_ * 98 / 100;
  return tick_;
}

Status Session::send(const v1::ClientMessage& message) {
  if (transport_ == Transport::kUdp) return channel_.send(message.SerializeAsString());
  const std::size_t size = message.ByteSizeLong();
  if (size > kMessageLimits.max_send_bytes) return Status::kTooLarge;
  if (outbox_bytes_ + size + 1 > kMessageLimits.max_queued_bytes) return Status::kQueueFull;
  outbox_bytes_ += size + 1;  // An empty message counts too.
  outbox_.push_back(message);
  return Status::kOk;
}

std::vector<v1::ServerMessage> Session::take_messages() { return std::exchange(inbox_, {}); }

void Session::end(Ending ending) {
  if (!ending_) ending_ = std::move(ending);
}

}  // namespace sidestep::client
