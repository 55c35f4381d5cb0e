#pragma once

#include "sim/core/value.hpp"

namespace sidestep::server {

/// A table that clients see, as it was at one time.
struct TableVersion {
  sim::Table table;
  std::string team;  ///< Whose it is, if it is a team's.
};

/// The same pointer is the same version. Null is no table, which a client takes for an empty one.
using SharedVersion = std::shared_ptr<const TableVersion>;

/// Makes a new version of one table whenever that has changed.
class TrackedTable {
 public:
  /// Always pass the same team. It takes constant time, unless the table was rebuilt as it was.
  void update(const sim::Table& table, std::string_view team = {}) {
    if (table != last_seen_ || (!version_ && !team.empty())) {
      version_ = std::make_shared<TableVersion>(TableVersion{table, std::string{team}});
    }
    last_seen_ = table;
  }

  /// Null while it has never had anything in it, nor been a team's.
  [[nodiscard]] const SharedVersion& version() const { return version_; }

 private:
  sim::Table last_seen_;  ///< Equal to the version's, but sharing its memory with the world's.
  SharedVersion version_;
};

}  // namespace sidestep::server
