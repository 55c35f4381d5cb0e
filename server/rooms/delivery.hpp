#pragma once

#include "script/script.hpp"
#include "server/rooms/members.hpp"
#include "server/rooms/script_output.hpp"

namespace sidestep::server {

/// Each member gets theirs in this order, but those for an entity's viewers wait for a snapshot.
void deliver_messages(std::span<const ScriptMessage> messages, const Members& members,
                      Replicator& replicator);

/// Every line of chat goes through here. The members' viewers must be up to date.
void deliver_chat(const Profile& speaker, const Mention& entity, const script::Chat& chat,
                  const Members& members);

}  // namespace sidestep::server
