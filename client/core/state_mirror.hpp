#pragma once

#include "client/core/session_core.hpp"
#include "protocol/values/state_change.hpp"

namespace sidestep::client {

/// The room's table, the team's or the private one. Null for any other scope.
auto* table_in(auto& state, protocol::Scope scope) {
  if (scope == protocol::Scope::SCOPE_ROOM) return &state.room;
  if (scope == protocol::Scope::SCOPE_TEAM) return &state.team;
  return scope == protocol::Scope::SCOPE_PRIVATE ? &state.private_state : nullptr;
}

/// One connection's copies of the room's tables. It puts large properties in the view, whichever of
/// an entity's record and its table comes first.
class StateMirror {
 public:
  /// These take the messages of those names. False, with no table changed, if one cannot be used.
  [[nodiscard]] bool read_state_change(std::string_view bytes, protocol::View& view);
  [[nodiscard]] bool read_state_part(std::string_view bytes, protocol::View& view);
  /// For after each snapshot that the view applies.
  void review(protocol::View& view);

  [[nodiscard]] const SharedState& state() const { return state_; }
  [[nodiscard]] const sim::Table& script() const { return script_; }
  /// Of the last change to either of those.
  [[nodiscard]] std::uint32_t tick() const { return tick_; }
  /// What has changed since the last call, in order, as StateChanges with their keys spelled out.
  std::vector<std::string> take_news() { return std::exchange(news_, {}); }

 private:
  bool change_entity(const protocol::StateChange& change, protocol::View& view);
  /// Counts the new weight. Nothing if that is too much, or if the edits cannot be applied.
  std::optional<sim::Value> edited(const protocol::StateChange& change, const sim::Table& table);
  void announce(const protocol::ChangeHeader& header, const sim::Table& before,
                const sim::Table& after);

  SharedState state_;
  sim::Table script_;
  std::uint32_t tick_ = 0;
  std::map<std::uint32_t, sim::Table> large_properties_;  ///< By id. Some may not be in view.
  std::size_t weight_ = 0;                                ///< Of the entries of all tables.
  std::string parts_;
  std::vector<std::string> news_;
};

}  // namespace sidestep::client
