#include "server/sessions/change_cache.hpp"

namespace sidestep::server {

const SharedMessage& ChangeCache::message(TableId id, const SharedVersion& from,
                                          const SharedVersion& to, std::uint32_t tick) {
  const std::lock_guard lock{mutex_};
  const auto [entry, is_new] = messages_.try_emplace({from, to, tick});
  if (!is_new) return entry->second;

  const auto team_of = [](const SharedVersion& version) {
    return version ? version->team : std::string_view{};
  };
  protocol::ChangeHeader header{tick, id.scope, id.entity};
  if (team_of(from) != team_of(to)) header.team = team_of(to);
  const sim::Value before{from ? from->table : sim::Table{}};
  const sim::Value after = to ? sim::Value{to->table} : sim::Value{};
  std::string change;
  if (protocol::write_change(header, before, after, protocol::EditStyle::kShortest, change)) {
    entry->second = state_change_message(change);
  }
  return entry->second;
}

}  // namespace sidestep::server
