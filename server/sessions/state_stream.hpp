#pragma once

#include <deque>

#include "server/sessions/change_cache.hpp"
#include "server/sessions/delay_meter.hpp"

namespace sidestep::server {

class Session;

/// Keeps one connection's copies of tables up with the room's. However often a table changes, it
/// waits once, and is then sent as one change from what the client has. It queues too little to
/// congest the room, so a long change goes in parts, and only one such is under way at a time.
class StateStream {
 public:
  /// `queue_limit` is `limits.queued_bytes`.
  StateStream(std::size_t queue_limit, bool is_link_reliable);

  /// The client should have that version, which is the table's at `tick`.
  void offer(TableId id, const SharedVersion& version, std::uint32_t tick);
  /// Has the client forget the tables of the entities that were not offered at this tick.
  void withdraw_other_entities(std::uint32_t tick);

  /// Before each snapshot: fits the pace of long changes to what the link has lately taken.
  void adapt(Session& session, Time now);
  /// Queues as much as there is space for, longest waiting first.
  void send(Session& session, ChangeCache& cache);

 private:
  struct Copy {
    SharedVersion held;  ///< What the client has, once it has read all that is queued.
    SharedVersion wanted;
    std::uint32_t tick = 0;
    bool is_due = false;
    bool is_long = false;  ///< Its change was found too long to pass the transfer under way.
  };

  struct Transfer {
    TableId id;
    SharedVersion version;
    SharedMessage message;
    std::size_t sent_bytes = 0;
  };

  void want(TableId id, Copy& copy, const SharedVersion& version);
  void serve(TableId id, Copy& copy, Session& session, ChangeCache& cache);
  /// True once the last is queued.
  bool send_parts(Session& session);
  void tell(Session& session, const SharedMessage& message);

  std::size_t short_bytes_;   ///< A change up to this long goes whole. All else follows from it.
  std::size_t window_bytes_;  ///< A longer one goes whole if it fills the queue no further.
  std::size_t pace_bytes_;    ///< Parts fill it up to this.
  DelayMeter delay_;
  std::map<TableId, Copy> copies_;
  std::deque<TableId> due_;
  std::optional<Transfer> transfer_;
  // What the link will have delivered once it is past the last message, and the last part.
  std::uint64_t message_mark_ = 0;
  std::uint64_t part_mark_ = 0;
};

}  // namespace sidestep::server
