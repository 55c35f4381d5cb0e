#include <set>

#include "script/shared_state.hpp"
#include "tests/server/visibility/chambers.hpp"
#include "tests/sim/game_count.hpp"
#include "tests/support/snapshot_client.hpp"

namespace sidestep::server {
namespace {

constexpr std::uint64_t kStormTicks = 240;

// It changes all that can be seen, and who can see it, at random. Each text is a marker such as
// <12>, which is used once. It keeps what it has allowed in data too, for the test to go by.
const std::string kStormScript = R"(
  local function pick(list) return list[math.random(#list)] end
  local function marker(room, padding)
    room.data.markers = (room.data.markers or 0) + 1
    return '<' .. room.data.markers .. '>' .. ('.'):rep(padding or 0)
  end
  local function scribble(room, t)
    local key, roll = pick {'a', 'b', 'c'}, math.random(12)
    if roll == 1 then t[key] = nil
    elseif roll == 2 then t[key] = table.list()
    elseif roll == 3 then t[key] = marker(room, pick {300, 300, 300, 6000})
    elseif type(t[key]) ~= 'table' then t[key] = roll < 8 and marker(room) or {marker(room)}
    elseif roll < 6 and #t[key] > 0 then table.remove(t[key], math.random(#t[key]))
    elseif roll < 8 then t[key][marker(room)] = {deep = marker(room)}
    else table.insert(t[key], marker(room)) end
  end
  local function team() return pick {'red', 'blue', false} or nil end
  local function audience(field)
    return function(room, e)
      local who = pick {'all', 'team', 'self', 'list', false, false} or nil
      local names = who
      if who == 'list' then
        who = {pick(room:players()), pick(room:players())}
        names = {[who[1].name] = true, [who[2].name] = true}
      end
      e[field], e.data[field] = who, names
      e.properties.since = marker(room)
    end
  end
  local function leap(_, e)
    e:jump_to {x = pick {40, 40, 200, 200, 1608} + math.random(0, 80), y = math.random(40, 120),
               level = math.random(8) == 1 and 'cellar' or e.data.home}
  end
  local function make(room)
    local thing = room:spawn('thing', 60, 60)
    thing.data.home = thing.level
    if room.tick > 0 then audience 'visible_to'(room, thing) end
  end
  local deeds = {
    leap, leap, audience 'visible_to', audience 'always_visible_to',
    function(room) scribble(room, room.properties) end,
    function(room) scribble(room, room:team(team() or 'green').properties) end,
    function(room, _, player) scribble(room, player.private) end,
    function(room, e) scribble(room, e.properties) end,
    function(room, e) scribble(room, e.properties) end,
    function(room, e) scribble(room, e.data) end,
    function(_, e) e.team = team() e.data.team = e.team end,
    function(room, _, player)
      room:team(player.team or 'green').properties.since = marker(room)
      player.team = team()
      player.data.team = player.team
    end,
    function(_, e, player) player:hit {damage = 0, attacker = e} end,
    function(room, e) if not e.is_player then e:despawn() make(room) end end,
    function(room, _, player)
      local watcher = room:spectators()[math.random(2)]
      if not watcher then return end
      watcher.team, watcher.sees_all = team(), math.random(5) == 1
      watcher.following = math.random(3) == 1 and player or nil
      room.data[watcher.name] = {team = watcher.team, sees_all = watcher.sees_all or nil,
                                 following = watcher.following and player.name}
    end,
  }
  return {
    on_start = function(room) for _ = 1, 6 do make(room) end end,
    on_join = function(_, player)
      player.solid, player.data.name, player.data.home = false, player.name, player.level
    end,
    on_chat = function(room) return tostring(room.tick) end,
    movers = { player = { on_crossed = function(_, _, other)
      if other.is_player then return end
      other.data.way = other.data.way == 1 and -1 or 1
      other:slide(other.data.way, 0)
    end } },
    on_tick = function(room)
      if room.tick > )" + std::to_string(kStormTicks) +
                                 R"( or #room:players() == 0 then return end
      for _ = 1, 3 do pick(deeds)(room, pick(room:entities()), pick(room:players())) end
    end,
  })";

using Markers = std::set<std::string>;

void find_markers(std::string_view bytes, Markers& found) {
  for (auto at = bytes.find('<'); at != std::string_view::npos; at = bytes.find('<', at + 1)) {
    const std::size_t end = bytes.find_first_not_of("0123456789", at + 1);
    if (end != std::string_view::npos && end > at + 1 && bytes[end] == '>') {
      found.emplace(bytes.substr(at, end + 1 - at));
    }
  }
}

std::string text_under(const sim::Table& table, std::string_view key) {
  const std::string* text = table.get(key).string();
  return text != nullptr ? *text : "";
}

/// What docs/visibility.md lets one person see, worked out from the script's own notes.
class Entitlement {
 public:
  Entitlement(const sim::World& world, const std::string& name, bool line_of_sight)
      : world_{world}, line_of_sight_{line_of_sight}, own_{player_named(name)}, eyes_{own_} {
    if (own_ != nullptr) team = text_under(world.data(own_->id), "team");
    if (const sim::Table* rights = world.room_data().get(name).table()) {
      team = text_under(*rights, "team");
      sees_all_ = !rights->get("sees_all").is_nil();
      eyes_ = player_named(text_under(*rights, "following"));
    }
    seeing_team_ = eyes_ != nullptr ? text_under(world.data(eyes_->id), "team") : team;
  }

  /// `camera` is for a spectator who has nobody's eyes. With none, they may be looking anywhere.
  [[nodiscard]] bool sees(const sim::Entity& entity,
                          std::optional<sim::Position> camera = {}) const {
    if (!knows_of(entity)) return false;
    if (eyes_ != nullptr) camera = eyes_->position;
    return !camera || is_in(entity, "always_visible_to") ||
           (entity.position.level == camera->level &&
            (chamber_of(entity.position) == 2) == (chamber_of(*camera) == 2));
  }

  /// By the script, whatever walls there are.
  [[nodiscard]] bool is_allowed(const sim::Entity& entity) const {
    return world_.data(entity.id).get("visible_to").is_nil() || is_in(entity, "visible_to");
  }

  /// Whether the entity is not hidden, however far off it is.
  [[nodiscard]] bool knows_of(const sim::Entity& entity) const {
    if (sees_all_ || &entity == eyes_) return true;
    if (!is_allowed(entity)) return false;
    if (!line_of_sight_ || is_in(entity, "always_visible_to")) return true;
    if (eyes_ == nullptr) return entity.spec.kind != sim::kPlayerKind || is_team_mate(entity);
    return chamber_of(entity.position) == chamber_of(eyes_->position) &&
           entity.position.level == eyes_->position.level;
  }

  [[nodiscard]] client::SharedState state() const {
    return {script::room_properties(world_),
            team.empty() ? sim::Table{} : script::team_properties(world_, team),
            own_ != nullptr ? script::private_state(world_, own_->id) : sim::Table{}, team};
  }

  std::string team;

 private:
  static int chamber_of(const sim::Position& place) {
    const int x = sim::pixel_of(place).x;
    return (x >= kChamberSides[1] ? 1 : 0) + (x >= kChamberSides[2] ? 1 : 0);
  }

  [[nodiscard]] const sim::Entity* player_named(const std::string& name) const {
    for (const sim::Entity& entity : world_.entities()) {
      if (!name.empty() && text_under(world_.data(entity.id), "name") == name) return &entity;
    }
    return nullptr;
  }

  [[nodiscard]] bool is_team_mate(const sim::Entity& entity) const {
    return !seeing_team_.empty() && seeing_team_ == text_under(world_.data(entity.id), "team");
  }

  [[nodiscard]] bool is_in(const sim::Entity& entity, std::string_view field) const {
    const sim::Value& who = world_.data(entity.id).get(field);
    if (who.is_nil()) return false;
    if (sees_all_ || &entity == eyes_ || who == sim::Value{"all"}) return true;
    if (who == sim::Value{"team"}) return is_team_mate(entity);
    return who.table() != nullptr && eyes_ != nullptr &&
           !who.table()->get(text_under(world_.data(eyes_->id), "name")).is_nil();
  }

  const sim::World& world_;
  bool line_of_sight_;
  const sim::Entity* own_;
  const sim::Entity* eyes_;
  bool sees_all_ = false;
  std::string seeing_team_;
};

class SecretsStorm {
 public:
  explicit SecretsStorm(std::uint64_t seed)
      : line_of_sight_{seed % 2 == 0},
        random_{seed},
        studio_{patient_settings(), chambers(kStormScript, line_of_sight_)} {
    studio_.starts = seed * 100;
    studio_.restart();
    for (const char* name : {"ada", "bo", "cy", "di", "sam", "sue"}) {
      people_.push_back({.name = name});
      connect(people_.back(),
              {.room = "den", .profile = {.name = name, .spectator = *name == 's'}});
    }
  }

  void play() {
    // The seats must be in the journal before the first crash.
    for (int tick = 0; tick < 30; ++tick) run_a_tick(true);
    while (world().ticks() <= kStormTicks && !testing::Test::HasFailure()) {
      Attendee& person = people_[random_.below(people_.size())];
      const std::uint64_t roll = random_.below(240);
      if (roll < 6) connect(person, {.resume = person.resume});
      if (roll >= 6 && roll < 30) person.guest->say("hello");
      if (roll >= 30 && roll < 33) person.deaf_ticks = 20;
      if (roll >= 33 && roll < 37 && restarts_ < 3) restart(roll == 33);
      run_a_tick(true);
    }
    for (int tick = 0; tick < 90; ++tick) run_a_tick(false);
    for (Attendee& person : people_) {
      check_convergence(person);
      search_bytes(person);
    }
    EXPECT_TRUE(studio_.rig->stop());
    studio_.expect_all_verified();
  }

  std::map<std::string, int> met;  ///< How often each sort of thing was checked.

 private:
  struct Attendee {
    std::string name;
    std::string resume;
    Guest* guest = nullptr;
    int deaf_ticks = 0;
    // These are of their present connection.
    std::vector<std::string> packets;
    Markers allowed;
    std::vector<std::uint32_t> living;  ///< The entities that are not hidden from them now.
    std::map<std::uint32_t, std::set<std::uint32_t>> seen_at;    ///< Entities, by tick.
    std::map<std::uint32_t, std::set<std::uint32_t>> known_at;   ///< Those not hidden then.
    std::map<std::uint32_t, std::set<std::uint32_t>> barred_at;  ///< Those that the script hid.
  };

  [[nodiscard]] const Room& room() const {
    return *studio_.rig->find(studio_.rig->lobby.rooms().begin()->first);
  }
  [[nodiscard]] const sim::World& world() const { return room().world(); }

  // Only what the client sends is lost by the link. The rest is lost once it has been read here.
  void connect(Attendee& person, const JoinRequest& request) {
    search_bytes(person);
    const auto transport =
        random_.below(3) == 0 ? client::Transport::kWebSocket : client::Transport::kUdp;
    Guest& guest = studio_.rig->dial(studio_.rig->reserve(request), transport, test::kBadLink);
    test::LinkConditions lossless = test::kBadLink;
    lossless.loss = 0;
    guest.down.set_conditions(lossless);
    person = {.name = person.name, .resume = guest.resume, .guest = &guest};
    if (random_.below(3) == 0) guest.session.keep_plain();
    guest.wiretap = [&person](std::string_view packet) { person.packets.emplace_back(packet); };
    v1::ClientMessage debug;
    debug.mutable_debug()->set_move_chains(true);
    EXPECT_EQ(guest.session.send(debug), protocol::reliable::Status::kOk);
    if (!studio_.rig->lobby.rooms().empty() && studio_.rig->find(guest.room)) entitle(person);
  }

  void restart(bool drains) {
    EXPECT_TRUE(!drains || studio_.rig->stop());
    for (Attendee& person : people_) search_bytes(person);
    studio_.restart();
    ++restarts_;
    ++met[drains ? "drains" : "crashes"];
    studio_.rig->run(1);
    for (Attendee& person : people_) connect(person, {.resume = person.resume});
  }

  void run_a_tick(bool lossy) {
    for (Attendee& person : people_) {
      const bool loses = person.guest->udp && random_.below(4) == 0;
      person.guest->reads = !lossy || (--person.deaf_ticks < 0 && !loses);
    }
    studio_.rig->run(1);
    for (Attendee& person : people_) entitle(person);
  }

  void entitle(Attendee& person) {
    const Entitlement may{world(), person.name, line_of_sight_};
    const client::SharedState state = may.state();
    for (const sim::Table& table : {state.room, state.team, state.private_state}) {
      find_markers(to_json(table), person.allowed);
    }
    // What has gone in this tick is as it was in the last.
    std::set<std::uint32_t>& known = person.known_at[room().tick()];
    known.insert(person.living.begin(), person.living.end());
    person.living.clear();
    for (const sim::Entity& entity : world().entities()) {
      known.erase(wire_id(&entity));
      if (may.knows_of(entity)) known.insert(person.living.emplace_back(wire_id(&entity)));
      if (!may.is_allowed(entity)) person.barred_at[room().tick()].insert(wire_id(&entity));
      if (!may.sees(entity)) continue;
      person.seen_at[room().tick()].insert(wire_id(&entity));
      find_markers(to_json(world().properties(entity.id)), person.allowed);
    }
  }

  void check_convergence(const Attendee& person) {
    SCOPED_TRACE(person.name);
    const Entitlement may{world(), person.name, line_of_sight_};
    const client::Session& session = person.guest->session;
    EXPECT_EQ(to_json(session.state().room), to_json(may.state().room));
    EXPECT_EQ(to_json(session.state().team), to_json(may.state().team));
    EXPECT_EQ(to_json(session.state().private_state), to_json(may.state().private_state));
    EXPECT_EQ(session.state().team_name, may.team);
    const sim::Position camera = sim::position_of(
        session.view().origin(), static_cast<sim::LevelId>(session.view().level()));
    std::map<std::uint32_t, std::string> expected;
    std::map<std::uint32_t, std::string> shown;
    const auto describe = [](const sim::Box& box, const sim::Table& properties) {
      return fmt::format("{},{} {}", box.left, box.top, to_json(properties));
    };
    for (const sim::Entity& entity : world().entities()) {
      if (!may.sees(entity, camera)) continue;
      expected[wire_id(&entity)] = describe(entity.box(), world().properties(entity.id));
    }
    for (const protocol::EntityState& entity : session.view().slots()) {
      if (entity.id != 0) shown[entity.id] = describe(entity.box(), entity.traits.properties);
    }
    EXPECT_EQ(shown, expected);
    EXPECT_EQ(person.guest->malformed, 0);
  }

  void search_bytes(Attendee& person) {
    if (person.guest == nullptr) return;
    SCOPED_TRACE(person.name);
    Markers found;
    std::map<std::uint32_t, v1::ServerPacket> snapshots;
    for (const std::string& bytes : std::exchange(person.packets, {})) {
      find_markers(bytes, found);
      v1::ServerPacket packet;
      EXPECT_TRUE(packet.ParseFromString(bytes));
      if (packet.has_snapshot()) snapshots[packet.snapshot().tick()] = packet;
      if (packet.compact_snapshot().empty()) continue;
      // No storm is long enough for a short tick to wrap round.
      protocol::compact::BitReader bits{packet.compact_snapshot()};
      snapshots[bits.read(bits.read_flag() ? protocol::compact::kShortTickBits : 32)] = packet;
    }
    // A marker may have been cut in two between packets.
    for (const v1::ServerMessage& message : person.guest->messages) {
      find_markers(message.SerializeAsString(), found);
      check_names_in(message, person);
    }
    check_snapshots(snapshots, person);
    for (const std::string& marker : found) EXPECT_TRUE(person.allowed.contains(marker)) << marker;
    met["markers"] += static_cast<int>(found.size());
    person.guest->wiretap = nullptr;
    person.guest->writes = false;
    person.guest = nullptr;
  }

  /// All of them, even those that the client lost.
  void check_snapshots(const std::map<std::uint32_t, v1::ServerPacket>& snapshots,
                       Attendee& person) {
    test::SnapshotClient spy;
    for (const auto& [tick, packet] : snapshots) {
      const bool is_compact = !packet.has_snapshot();
      ASSERT_TRUE(
          spy.apply(is_compact ? packet.compact_snapshot() : packet.snapshot().SerializeAsString(),
                    is_compact));
      for (const std::uint32_t slot : spy.view.changed()) {
        const std::uint32_t id = spy.view.slots()[slot].id;
        EXPECT_TRUE(person.seen_at[tick].contains(id)) << "entity " << id << " at tick " << tick;
        ++met[is_compact ? "compact entities" : "entities"];
      }
    }
  }

  // With line of sight, a message goes by the last snapshot, which is a tick older.
  void check_names_in(const v1::ServerMessage& message, Attendee& person) {
    const auto check = [&](const char* what, std::uint32_t id, std::uint32_t tick) {
      ++met[std::string{id == 0 ? "nameless " : ""} + what];
      const bool was_seen = line_of_sight_ && person.seen_at[tick - 1].contains(id);
      EXPECT_TRUE(id == 0 || was_seen || person.known_at[tick].contains(id))
          << what << ' ' << id << " at tick " << tick;
      EXPECT_FALSE(person.barred_at[tick].contains(id)) << what << ' ' << id << " at tick " << tick;
    };
    if (message.has_hit()) {
      check("attackers", message.hit().attacker(), message.hit().tick());
      check("targets", message.hit().target(), message.hit().tick());
    }
    const v1::MoveChain& chain = message.move_chain();
    for (const v1::MoveChain::Move& move : chain.moves()) {
      check("movers", move.entity(), chain.tick());
    }
    if (!message.has_chat()) return;
    // A line is heard at the start of a tick, and its text is the number of the one before.
    const auto said_at = static_cast<std::uint32_t>(std::stoul(message.chat().text()));
    if (person.known_at.contains(said_at)) check("speakers", message.chat().entity(), said_at);
  }

  bool line_of_sight_;
  sim::Random random_;
  Studio studio_;
  std::deque<Attendee> people_;
  int restarts_ = 0;
};

TEST(Secrets, EachClientConvergesOnWhatItMaySeeAndIsSentNothingElse) {
  std::map<std::string, int> met;
  for (int seed = 1; seed <= sim::game_count(4) && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    SecretsStorm storm{static_cast<std::uint64_t>(seed)};
    EXPECT_THAT(log_of([&] { storm.play(); }), testing::Not(testing::HasSubstr("field.lua")));
    for (const auto& [what, count] : storm.met) met[what] += count;
  }
  for (const char* what :
       {"markers", "entities", "compact entities", "attackers", "nameless attackers", "targets",
        "movers", "speakers", "nameless speakers", "crashes", "drains"}) {
    EXPECT_GT(met[what], 0) << what;
    RecordProperty(what, met[what]);
  }
}

}  // namespace
}  // namespace sidestep::server
