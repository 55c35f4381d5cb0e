#pragma once

#include "server/store/store_queue.hpp"

// Players' saves, and the claims by which one room at a time may write each.

namespace sidestep::server {

/// Why not, if the JSON cannot be a save.
std::variant<sim::Table, std::string> parse_save(std::string_view json, std::int64_t most_bytes);

/// Likewise for a stored one, exactly as it was written. A new player's is empty.
std::variant<sim::Table, std::string> read_save(Database& database, std::string_view user_id,
                                                std::int64_t most_bytes);

struct SaveClaim {
  std::string user_id;
  std::string former_user_id;  ///< Unless it is empty, whose save to take if there is no other.
  std::string room_uid;
};

/// Gives the save, which is empty for a new player. It is refused, with nothing changed, as
/// kSaveInUse or kSaveUnreadable.
StoreOutcome<sim::Table> claim_save(Database& database, const SaveClaim& claim,
                                    std::int64_t most_bytes);
/// It is rejected unless that room has the claim.
void write_save(Database& database, std::string_view user_id, std::string_view room_uid,
                const sim::Table& save);
void release_save(Database& database, std::string_view user_id, std::string_view room_uid);
/// Leaves the room with just these claims.
void set_claims(Database& database, std::string_view room_uid,
                const std::vector<std::string>& user_ids);

// For the admin routes.

/// Its JSON, as it is stored.
std::optional<std::string> find_save(Database& database, std::string_view user_id);
bool is_claimed(Database& database, std::string_view user_id);
/// With nothing, it erases the save. It takes no notice of claims.
void replace_save(Database& database, std::string_view user_id,
                  const std::optional<sim::Table>& save);

}  // namespace sidestep::server
