#include "client/core/state_mirror.hpp"

#include "protocol/wire/reader.hpp"

namespace sidestep::client {
namespace {

/// A change is no longer than its table, which a server's settings allow 16 MiB.
constexpr std::size_t kMostChangeBytes = std::size_t{17} << 20;
constexpr std::size_t kMostStateWeight = std::size_t{256} << 20;
/// More than a view holds, since word that some have left it may still be on its way.
constexpr std::size_t kMostLargeProperties = std::size_t{4} * protocol::kViewSlots;

std::size_t weight_of_entries(const sim::Table& table) {
  return table.weight() - sim::Table{}.weight();
}

sim::Table table_or_empty(const sim::Value& value) {
  return value.table() != nullptr ? *value.table() : sim::Table{};
}

}  // namespace

bool StateMirror::read_state_change(std::string_view bytes, protocol::View& view) {
  std::optional<protocol::StateChange> change = protocol::read_change(bytes);
  if (!change) return false;
  protocol::ChangeHeader& header = change->header;
  if (header.scope != protocol::Scope::SCOPE_TEAM) header.team.reset();
  if (header.scope == protocol::Scope::SCOPE_ENTITY) return change_entity(*change, view);
  const bool is_script = header.scope == protocol::Scope::SCOPE_SCRIPT;
  sim::Table* table = is_script ? &script_ : table_in(state_, header.scope);
  if (table == nullptr) return true;
  const std::optional<sim::Value> after = edited(*change, *table);
  if (!after) return false;
  const sim::Table before = std::exchange(*table, table_or_empty(*after));
  if (header.team) state_.team_name = *header.team;
  tick_ = header.tick;
  if (!is_script) announce(header, before, *table);
  return true;
}

bool StateMirror::read_state_part(std::string_view bytes, protocol::View& view) {
  using Fields = protocol::schema::StatePart;
  std::string_view data;
  bool first = false;
  bool last = false;
  protocol::wire::Reader in{bytes};
  while (in.next()) {
    in.read(Fields::data, data);
    in.read(Fields::first, first);
    in.read(Fields::last, last);
  }
  if (first) parts_.clear();
  if (!in.ok() || parts_.size() + data.size() > kMostChangeBytes) return false;
  parts_ += data;
  if (!last) return true;

  const std::string whole = std::exchange(parts_, {});
  protocol::wire::Submessage change;
  protocol::wire::Reader joined{whole};
  while (joined.next()) joined.read(protocol::schema::ServerMessage::state_change, change);
  return joined.ok() && change && read_state_change(change.bytes(), view);
}

// An entity whose table is forgotten goes on showing it, until a snapshot brings its small
// properties or takes it away.
bool StateMirror::change_entity(const protocol::StateChange& change, protocol::View& view) {
  const std::uint32_t id = change.header.entity;
  const auto held = large_properties_.find(id);
  const bool is_new = held == large_properties_.end();
  if (is_new && large_properties_.size() == kMostLargeProperties) return false;
  const std::optional<sim::Value> after = edited(change, is_new ? sim::Table{} : held->second);
  if (!after) return false;
  if (after->is_nil()) {
    large_properties_.erase(id);
    return true;
  }
  large_properties_[id] = *after->table();
  const protocol::EntityState* entity = view.find(id);
  if (entity == nullptr || !entity->traits.large_properties) return true;
  announce(change.header, entity->traits.properties, *after->table());
  view.set_properties(static_cast<std::size_t>(entity - view.slots().data()), *after->table());
  return true;
}

void StateMirror::review(protocol::View& view) {
  for (std::size_t at = 0; at < view.filled().size(); ++at) {
    const std::uint32_t slot = view.filled()[at];
    const protocol::EntityState& entity = view.slots()[slot];
    const std::optional<sim::Table>& former = view.former_properties()[at];
    if (!former && !entity.traits.large_properties) continue;
    const sim::Table before = former.value_or(sim::Table{});
    if (entity.traits.large_properties) {
      const auto held = large_properties_.find(entity.id);
      view.set_properties(slot, held != large_properties_.end() ? held->second : before);
    }
    announce({view.tick(), protocol::Scope::SCOPE_ENTITY, entity.id}, before,
             entity.traits.properties);
  }
}

std::optional<sim::Value> StateMirror::edited(const protocol::StateChange& change,
                                              const sim::Table& table) {
  std::optional<sim::Value> after = protocol::apply_edits(change.edits, table);
  if (!after) return std::nullopt;
  const std::size_t weight =
      weight_ - weight_of_entries(table) + weight_of_entries(table_or_empty(*after));
  if (weight > kMostStateWeight) return std::nullopt;
  weight_ = weight;
  return after;
}

void StateMirror::announce(const protocol::ChangeHeader& header, const sim::Table& before,
                           const sim::Table& after) {
  std::string change;
  if (protocol::write_change(header, before, after, protocol::EditStyle::kSpelledOut, change)) {
    news_.push_back(std::move(change));
  }
}

}  // namespace sidestep::client
