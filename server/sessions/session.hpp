#pragma once

#include <memory>
#include <variant>

#include "server/core/allowance.hpp"
#include "server/line/line.hpp"
#include "server/sessions/input_buffer.hpp"
#include "server/sessions/link.hpp"

namespace sidestep::server {

/// What the rooms and sessions of one worker share. Only that worker's thread touches it.
struct Workshop {
  const config::Limits& limits;
  Metrics& metrics;
  Mailbox<Report>& reports;
  // Reused, because fresh messages take twice the time.
  v1::ClientPacket incoming;
  v1::ServerPacket outgoing;
  protocol::Viewer::Scratch scratch;
  std::string own;
};

struct ChatLine {
  std::string text;
};

struct CustomMessage {
  std::string name;
  sim::Value value;
};

/// A client's message that its room should act on.
using Said = std::variant<ChatLine, CustomMessage>;

/// One connection, as its room sees it: inputs and messages in, snapshots and messages out.
class Session {
 public:
  Session(ConnectionId id, std::unique_ptr<Link> link, int tick_rate, Workshop& workshop);

  /// Takes a ClientPacket's bytes.
  std::vector<Said> receive(std::string_view bytes, Time arrived);

  [[nodiscard]] Input take_input() { return inputs_.take(); }

  /// Queues a serialised ServerMessage. A client that is too far behind for it is cut off.
  void tell(std::string_view message);
  /// For what other players can cause at will, and so must never get a client cut off.
  void tell_unless_behind(std::string_view message);
  /// Counts the refusal, and tells the client unless it was told of one within the last second.
  void refuse(const Refusal& refusal, Time now);

  /// For a little before `send_snapshot`.
  [[gnu::always_inline]] void prefetch() const {
    constexpr std::size_t kLinkBytes = 384;  // About as much as sending reads.
    sim::prefetch(link_.get(), kLinkBytes);
    viewer_.prefetch();
  }

  /// Once a tick, one of these two.
  void send_snapshot(const protocol::Frame& frame, const protocol::Camera& camera,
                     const sim::World& world, sim::EntityId own, Time now);
  void send_messages(Time now);

  /// Falls silent, and asks the I/O thread to end the connection.
  void cut(Farewell farewell);

  [[nodiscard]] bool wants_move_chains() const { return wants_move_chains_; }
  [[nodiscard]] Link& link() { return *link_; }

 private:
  /// Gives what is wrong with the message, if anything.
  std::optional<std::string> read_message(const std::string& bytes, std::vector<Said>& said);

  ConnectionId id_;
  std::unique_ptr<Link> link_;
  Workshop* workshop_;
  bool cut_ = false;
  bool wants_move_chains_ = false;
  InputBuffer inputs_;
  protocol::Viewer viewer_;
  Allowance messages_;
  Allowance refusals_{1};
};

}  // namespace sidestep::server
