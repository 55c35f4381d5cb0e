#pragma once

#include <map>
#include <mutex>
#include <tuple>

#include "protocol/values/state_change.hpp"
#include "server/core/table_version.hpp"
#include "server/sessions/server_messages.hpp"

namespace sidestep::server {

/// Which of a client's tables.
struct TableId {
  protocol::Scope scope = protocol::Scope::SCOPE_ROOM;
  std::uint32_t entity = 0;
  friend auto operator<=>(const TableId&, const TableId&) = default;
};

/// Encodes each change once, for all the clients that need it. Keep one for one round of sending,
/// which may be on several threads.
class ChangeCache {
 public:
  /// The message that takes a client from one version to the other. Null if they look the same.
  const SharedMessage& message(TableId id, const SharedVersion& from, const SharedVersion& to,
                               std::uint32_t tick);

 private:
  std::mutex mutex_;
  std::map<std::tuple<SharedVersion, SharedVersion, std::uint32_t>, SharedMessage> messages_;
};

}  // namespace sidestep::server
