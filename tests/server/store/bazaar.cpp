#include "tests/server/store/bazaar.hpp"

#include <fmt/core.h>

#include "protocol/values/value_codec.hpp"
#include "server/journal/room_codec.hpp"
#include "server/journal/stored_rooms.hpp"
#include "server/scripts/json.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/temp_dir.hpp"

namespace sidestep::server {
namespace {

std::int64_t amount_in(const sim::Table& table, std::string_view key = "gold") {
  const sim::Value& amount = table.get(key);
  return amount.integer() != nullptr ? *amount.integer() : 0;
}

SavedRoom checkpoint_in(const std::string& record) {
  return from_stored(journal::parse<stored::Checkpoint>(journal::scan(record).records.at(0)), {});
}

}  // namespace

std::vector<HostedWorld> bazaar_worlds(int edition, bool has_doorman) {
  static const std::string text = test::read_file(test::source_dir() / "tests/e2e/bazaar/game.lua");
  const std::string rules = fmt::format("local edition, has_doorman = {}, {}{}", edition,
                                        has_doorman, text.substr(text.find("\n\n")));
  std::vector<HostedWorld> worlds;
  for (const char* name : {"market", "vault"}) {
    config::WorldSettings settings = field_settings(name);
    settings.saves = true;
    settings.persistent = !worlds.empty();
    settings.max_players = 3;
    worlds.push_back(with_script(host_world(settings, open_field(12, 12)), rules));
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
  for (const Row& row : database.query("SELECT save FROM sidestep_saves")) {
    gold += amount_in(*from_exact_json(row[0])->table());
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
      if (seat.entity && claims[user] != row[0]) {
        throw std::runtime_error{fmt::format("room {} has no claim on {}", row[1], user)};
      }
    }
  }
  for (const Arrival& arrival : find_arrivals(database)) {
    gold += amount_in(*from_exact_json(arrival.profile.data)->table());
  }
  return gold;
}

}  // namespace sidestep::server
