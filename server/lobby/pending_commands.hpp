#pragma once

#include <functional>
#include <map>

#include "server/core/ids.hpp"
#include "server/core/refusal.hpp"
#include "server/core/time.hpp"

namespace sidestep::server {

using OnCommandAnswer = std::function<void(const CommandAnswer&)>;

/// The commands that rooms have yet to answer. Each is answered once, by its room or by `expire`.
class PendingCommands {
 public:
  CommandId add(OnCommandAnswer respond, Time now) {
    constexpr std::chrono::seconds kPatience{10};
    const CommandId id{++commands_sent_};
    pending_[id] = {std::move(respond), now + kPatience};
    return id;
  }

  void answer(CommandId id, const CommandAnswer& answer) {
    if (const auto taken = pending_.extract(id)) taken.mapped().respond(answer);
  }

  void expire(Time now) {
    while (!pending_.empty() && pending_.begin()->second.deadline <= now) {
      answer(pending_.begin()->first,
             Refusal{Cause::kRoomUnavailable,
                     "the room did not answer in time, and may yet run the command; repeat it with "
                     "the same Idempotency-Key"});
    }
  }

 private:
  struct Pending {
    OnCommandAnswer respond;
    Time deadline;
  };

  std::map<CommandId, Pending> pending_;
  std::uint64_t commands_sent_ = 0;
};

}  // namespace sidestep::server
