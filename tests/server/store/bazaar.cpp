#include "tests/server/store/bazaar.hpp"

#include <fmt/core.h>

#include "protocol/values/value_codec.hpp"
#include "script/saves.hpp"
#include "server/journal/room_codec.hpp"
#include "server/journal/stored_rooms.hpp"
#include "server/scripts/json.hpp"

namespace sidestep::server {
namespace {

constexpr const char* kBazaarScript = R"(
  local function add(holder, gold) holder.gold = (holder.gold or 0) + gold end
  local function move(from, to, gold)
    gold = math.min(gold or math.maxinteger, from.gold or 0)
    add(from, -gold)
    add(to, gold)
  end
  local function is_safe(room) return is_vault and not room.data.demolished end

  local deeds = {
    earn = function(room, player, deed)
      add(player.save, deed.gold)
      room:emit("earned", { serial = deed.serial, gold = deed.gold })
    end,
    spend = function(room, player, deed)
      if (player.save.gold or 0) < deed.gold then return end
      add(player.save, -deed.gold)
      room:emit("spent", { serial = deed.serial, gold = -deed.gold })
    end,
    give = function(room, player, deed)
      local others = room:players()
      local place = 1
      while others[place] ~= player do place = place + 1 end
      move(player.save, others[place % #others + 1].save, deed.gold + edition)
    end,
    draw = function(room, player, deed) move(player.save, player.data, deed.gold) end,
    deposit = function(room, player)
      if is_safe(room) then move(player.data, room.data) end
    end,
    withdraw = function(room, player, deed) move(room.data, player.save, deed.gold) end,
    travel = function(room, player, deed)
      local gold = player.data.gold
      local name = deed.room ~= "" and deed.room or nil
      if player:transfer({ world = deed.world, room = name, data = { gold = gold } }) then
        player.data.gold, player.data.sent = 0, gold
      end
    end,
    bar = function(room) room.data.barred = is_vault and not room.data.barred end,
    demolish = function(room, player)
      move(room.data, player.save)
      room.data.demolished = true
      room:close("demolished")
    end,
  }

  return {
    may_join = has_doorman and function(room) return not room.data.barred, "barred" end or nil,
    on_start = function(room) room:every(2, "dividend") end,
    on_join = function(room, player, data) player.data.gold = data and data.gold or 0 end,
    on_leave = function(room, player) move(player.data, player.save) end,
    on_message = function(room, player, name, deed) deeds[name](room, player, deed) end,
    on_transfer_refused = function(room, player, refusal)
      add(player.data, refusal.data.gold)
      player.data.sent = nil
      player:send(refusal.code)
    end,
    on_command = function(room, name, serial)
      if not is_safe(room) then return false end
      add(room.data, 1)
      room:emit("granted", { serial = serial, gold = 1 })
      return true
    end,
    timers = { dividend = function(room)
      room.data.dividends = (room.data.dividends or 0) + 1
      local first = room:players()[1]
      if first and pays_dividends then move(room.data, first.save, 1 + edition) end
    end },
  })";

std::int64_t amount_in(const sim::Table& table, std::string_view key = "gold") {
  const sim::Value amount = table.get(key);
  return amount.integer() != nullptr ? *amount.integer() : 0;
}

SavedRoom checkpoint_in(const std::string& record) {
  return from_stored(journal::parse<stored::Checkpoint>(journal::scan(record).records.at(0)), {});
}

}  // namespace

std::vector<HostedWorld> bazaar_worlds(int edition, bool has_doorman) {
  std::vector<HostedWorld> worlds;
  for (const char* name : {"market", "vault"}) {
    config::WorldSettings settings = field_settings(name);
    settings.saves = true;
    settings.persistent = !worlds.empty();
    settings.max_players = 3;
    const std::string rules =
        fmt::format("local edition, pays_dividends, is_vault, has_doorman = {}, {}, {}, {}",
                    edition, edition % 2 == 1, settings.persistent, has_doorman);
    worlds.push_back(with_script(host_world(settings, open_field(12, 12)), rules + kBazaarScript));
  }
  return worlds;
}

config::Settings bazaar_settings() {
  config::Settings settings = patient_settings();
  settings.webhook.url = "http://receiver.invalid";
  settings.sessions = {
      .seat_seconds = 2, .timeout_seconds = 2, .grace_seconds = 2, .empty_room_seconds = 0.5};
  settings.limits.messages_per_second = 1000;
  return settings;
}

void send_deed(Guest& guest, const Deed& deed) {
  sim::Table value;
  value.set("gold", deed.gold);
  value.set("serial", deed.serial);
  value.set("world", deed.world);
  value.set("room", deed.room);
  v1::ClientMessage message;
  message.mutable_custom()->set_name(deed.name);
  protocol::write_value(value, *message.mutable_custom()->mutable_value());
  (void)guest.session.send(message);
}

std::int64_t gold_in_store(Database& database) {
  std::int64_t gold = 0;
  std::map<std::string, sim::Table> saves;
  for (const Row& row : database.query("SELECT user_id, save FROM sidestep_saves")) {
    gold += amount_in(saves[row[0]] = *from_exact_json(row[1])->table());
  }
  std::map<std::string, std::string> claims;
  for (const Row& row : database.query("SELECT user_id, room_uid FROM sidestep_claims")) {
    claims[row[0]] = row[1];
  }
  for (const Row& row : database.query("SELECT room_uid, name, checkpoint FROM sidestep_rooms")) {
    const SavedRoom room = checkpoint_in(row[2]);
    gold += amount_in(room.state.room_data);
    for (const sim::EntityTables& tables : room.state.tables) {
      gold += amount_in(tables.data) + amount_in(tables.data, "sent");
    }
    for (const SavedSeat& seat : room.seats) {
      const std::string& user = seat.profile.user_id;
      if (claims[user] != row[0] ||
          script::all_saves(room.state.host_data).get(user) != sim::Value{saves[user]}) {
        throw std::runtime_error{fmt::format("room {} and the save of {} disagree", row[1], user)};
      }
    }
  }
  for (const Arrival& arrival : find_arrivals(database)) {
    gold += amount_in(*from_exact_json(arrival.profile.data)->table());
  }
  return gold;
}

}  // namespace sidestep::server
