#include "server/rooms/delivery.hpp"

#include <algorithm>

namespace sidestep::server {

// The replicator addresses only entities, so it is given each run between spectators' messages.
void deliver_messages(std::span<const ScriptMessage> messages, const Members& members,
                      Replicator& replicator) {
  std::vector<AddressedMessage> run;
  std::map<script::SpectatorId, Session*> spectators;  // Made when it is first needed.
  for (const auto& [recipient, message, seen_entity, echo] : messages) {
    if (seen_entity != 0) {
      replicator.tell_viewers(seen_entity, message, echo);
      continue;
    }
    if (const auto* player = std::get_if<sim::EntityId>(&recipient)) {
      run.push_back({*player, message, echo});
      continue;
    }
    replicator.tell(std::exchange(run, {}));
    if (spectators.empty()) {
      for (const auto& member : members) {
        if (member->session) spectators[member->spectator] = &*member->session;
      }
    }
    const auto found = spectators.find(std::get<script::SpectatorId>(recipient));
    if (found != spectators.end()) found->second->tell(message);
  }
  replicator.tell(run);
}

void deliver_chat(const Profile& speaker, const Mention& entity, const script::Chat& chat,
                  const Members& members) {
  const SharedMessage message = chat_message(speaker.name, entity.id, chat.text);
  const SharedMessage without_entity = chat_message(speaker.name, 0, chat.text, speaker.spectator);
  for (const auto& member : members) {
    if (!member->session) continue;
    if (chat.hearers && !std::ranges::binary_search(*chat.hearers, person_in(*member))) continue;
    member->session->tell_unless_behind(member->may_know_of(entity) ? message : without_entity);
  }
}

}  // namespace sidestep::server
