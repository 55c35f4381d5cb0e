#pragma once

#include <span>

#include "server/store/database.hpp"

namespace sidestep::server {

/// The statements that make one version of the schema from the one before.
using Migration = std::span<const char* const>;

/// The first makes version 1. One that has been released never changes.
std::span<const Migration> migrations();

/// Within a transaction, brings the database to the last of those versions. Throws StoreRejection
/// if it has a newer one.
void migrate(Database& database, std::span<const Migration> steps = migrations());

}  // namespace sidestep::server
