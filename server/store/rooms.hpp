#pragma once

#include <optional>

#include "server/store/database.hpp"

// What restores each room, and those who are between two rooms. To the store, a record is only
// bytes; server/journal writes and reads them.

namespace sidestep::server {

/// A world or a script, which many rooms share.
struct Asset {
  std::string digest;
  std::string record;
};

struct StoredRoom {
  std::string uid;
  std::string world;
  std::string name;
  bool is_private = false;
  std::string world_digest;
  std::string script_digest;
  std::string checkpoint;
};

/// False if it was there already.
bool add_asset(Database& database, const Asset& asset);
std::string read_asset(Database& database, std::string_view digest);
void delete_unused_assets(Database& database);

/// The room is open, and has taken no steps since this checkpoint. Its assets must be there.
void put_room(Database& database, const StoredRoom& room);
/// `number` rises with each call for one checkpoint.
void add_steps(Database& database, std::string_view uid, std::int64_t number,
               std::string_view record);
std::vector<std::string> read_steps(Database& database, std::string_view uid);
/// It gives up its claims. Unless it `sleeps`, as of its last checkpoint, it is erased.
void end_room(Database& database, std::string_view uid, bool sleeps);

/// Also frees the saves that are claimed by any room but these.
std::vector<StoredRoom> take_up_open_rooms(Database& database);
/// Those with this name, and the private ones with this code. The last to fall asleep is first.
std::vector<StoredRoom> find_sleeping_rooms(Database& database, std::string_view name,
                                            std::string_view code);
std::int64_t count_sleeping_rooms(Database& database);

void add_arrival(Database& database, std::string_view resume_digest, std::string_view record);
/// It is rejected unless there is one, so that none is taken twice.
void take_arrival(Database& database, std::string_view resume_digest);
std::vector<std::string> read_arrivals(Database& database);

}  // namespace sidestep::server
