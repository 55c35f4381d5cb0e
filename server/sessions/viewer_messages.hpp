#pragma once

#include <map>

#include "server/sessions/session.hpp"

namespace sidestep::server {

/// Messages for whoever sees an entity. They wait for the next snapshot, which decides who does.
class ViewerMessages {
 public:
  /// Places in the order in which the messages were added.
  using Chosen = std::vector<std::size_t>;

  explicit ViewerMessages(std::uint32_t last_frame_tick = 0) : last_frame_tick_{last_frame_tick} {}

  void add(std::uint32_t entity, SharedMessage message, Echo echo) {
    by_entity_.emplace(entity, messages_.size());
    messages_.emplace_back(std::move(message), std::move(echo));
  }

  /// For before a snapshot is written: the last words of entities that the client saw, and that the
  /// frame no longer has. One that missed the frame before may since have lost sight of them.
  [[nodiscard]] Chosen of_those_gone(const Session& session, const protocol::Frame& frame) const {
    Chosen chosen;
    if (messages_.empty() || session.snapshots().tick() != last_frame_tick_) return chosen;
    session.snapshots().for_each_in_view([&](std::uint32_t index, std::uint32_t id) {
      if (frame.entries()[index].id != id) choose(id, chosen);
    });
    return chosen;
  }

  /// For after it is written: queues those, and the messages of all that the client now sees.
  void tell(Session& session, sim::EntityId player, Chosen chosen) const {
    if (messages_.empty()) return;
    session.snapshots().for_each_in_view(
        [&](std::uint32_t /*index*/, std::uint32_t id) { choose(id, chosen); });
    std::ranges::sort(chosen);
    for (const std::size_t place : chosen) {
      const auto& [message, echo] = messages_[place];
      session.tell_unless_behind(echo.or_else(message, player));
    }
  }

 private:
  void choose(std::uint32_t entity, Chosen& chosen) const {
    for (auto [at, end] = by_entity_.equal_range(entity); at != end; ++at)
      chosen.push_back(at->second);
  }

  std::uint32_t last_frame_tick_;
  std::vector<std::pair<SharedMessage, Echo>> messages_;
  std::multimap<std::uint32_t, std::size_t> by_entity_;
};

}  // namespace sidestep::server
