#include "server/cli/testing/test_client.hpp"

#include <fmt/core.h>

#include <cmath>

#include "protocol/wire/writer.hpp"
#include "server/sessions/client_packet.hpp"
#include "sim/core/names.hpp"

namespace sidestep::cli {
namespace {

/// It is like a WebSocket that is never behind. With no delay, the client has each packet as it is
/// sent.
class InMemoryLink final : public server::ClientLink {
 public:
  InMemoryLink(TestClient& client, int most_message_bytes)
      : client_{&client}, most_message_bytes_{most_message_bytes} {}

  [[nodiscard]] bool is_reliable() const override { return true; }
  [[nodiscard]] bool keeps_up() const override { return true; }
  [[nodiscard]] std::size_t queued_bytes() const override { return 0; }
  [[nodiscard]] std::uint64_t delivered_bytes() const override { return delivered_bytes_; }

  std::optional<server::DisconnectNotice> receive(const server::ClientPacket& packet,
                                                  server::Time /*arrived*/,
                                                  std::vector<std::string>& messages) override {
    for (const std::string_view message : packet.messages) {
      if (std::ssize(message) > most_message_bytes_) {
        return server::message_too_large(most_message_bytes_);
      }
      messages.emplace_back(message);
    }
    return std::nullopt;
  }

  bool queue(std::string_view message) override {
    std::string packet;
    protocol::wire::Writer{packet}.write(protocol::schema::ServerPacket::messages, message);
    delivered_bytes_ += packet.size();
    deliver(packet);
    return true;
  }

  std::size_t snapshot_budget(server::Time /*now*/) override {
    return server::kMaxPayloadBytes - server::kFieldBytes;
  }

  void send(std::string_view snapshot, std::uint32_t /*tick*/,
            const server::LinkOutputs& /*outputs*/, server::Time /*now*/) override {
    if (!snapshot.empty()) deliver(snapshot);
  }

 private:
  void deliver(std::string_view packet) {
    client_->down.add(packet);
    client_->receive();
  }

  TestClient* client_;
  int most_message_bytes_;
  std::uint64_t delivered_bytes_ = 0;
};

sim::Value whole_value(std::int64_t number) { return number; }
sim::Value id_or_nil(std::uint32_t id) { return id == 0 ? sim::Value{} : whole_value(id); }
sim::Value text_or_nil(std::string_view text) {
  return text.empty() ? sim::Value{} : std::string{text};
}

sim::Table record_of_hit(const v1::Hit& hit) {
  constexpr std::array kOutcomes{"landed", "blocked", "dodged"};
  return record_of({{"attacker", id_or_nil(hit.attacker())},
                    {"target", id_or_nil(hit.target())},
                    {"outcome", kOutcomes.at(static_cast<std::size_t>(hit.outcome()))},
                    {"damage", whole_value(hit.damage())},
                    {"killed", hit.killed()}});
}

}  // namespace

sim::Table record_of(std::initializer_list<std::pair<std::string_view, sim::Value>> fields) {
  sim::Table record;
  for (const auto& [name, value] : fields) record.set(name, value);
  return record;
}

std::unique_ptr<server::ClientLink> TestClient::dial(const protocol::WorldData& world,
                                                     const config::Limits& limits) {
  input = {};
  held = {};
  lapses.reset();
  corrections = 0;
  const auto ticks = static_cast<int>(std::lround(delay_seconds.value_or(0) * world.tick_rate));
  up = DelayLine{ticks / 2};
  down = DelayLine{ticks - ticks / 2};
  failures = up;
  session.emplace(client::Transport::kWebSocket, world);
  if (delay_seconds) session->predict();
  return std::make_unique<InMemoryLink>(*this, limits.message_bytes);
}

void TestClient::receive() {
  down.deliver([&](std::string_view packet) {
    // Only smoothing and datagrams need the time.
    session->read_packet({reinterpret_cast<const std::uint8_t*>(packet.data()), packet.size()}, {});
    const sim::Predictor* predictor = session->predictor();
    if (predictor == nullptr || predictor->corrections() == corrections) return;
    corrections = predictor->corrections();
    // Until the first input arrives, the room runs ticks that no client could foresee.
    if (session->last_applied_input() == 0) return;
    std::string difference{predictor->difference()};
    if (difference.empty()) difference = "something near the player differed";
    append_to(
        received[static_cast<std::size_t>(script::Received::kCorrections)],
        record_of({{"tick", whole_value(session->view().tick())}, {"difference", difference}}));
  });
}

void TestClient::end(const script::Denial& why) {
  down.hurry();
  failures.hurry();
  receive();
  session->end({why.code, why.message});
}

std::size_t TestClient::record_messages(script::Host& listener) {
  using enum script::Received;
  std::size_t weight = 0;
  const auto keep = [&](script::Received list, sim::Table record) {
    weight += record.weight();
    append_to(received[static_cast<std::size_t>(list)], std::move(record));
  };
  for (const v1::ServerMessage& message : session->take_messages()) {
    if (message.has_custom()) {
      const sim::Value value =
          protocol::read_value(message.custom().value()).value_or(sim::Value{});
      keep(kMessages, record_of({{"name", message.custom().name()}, {"value", value}}));
    } else if (message.has_chat()) {
      const v1::Chat& chat = message.chat();
      keep(kChat, record_of({{"name", chat.name()},
                             {"text", chat.text()},
                             {"entity", id_or_nil(chat.entity())},
                             {"spectator", chat.spectator() ? sim::Value{true} : sim::Value{}}}));
    } else if (message.has_hit()) {
      keep(kHits, record_of_hit(message.hit()));
    } else if (message.has_refusal()) {
      const v1::Refusal& refusal = message.refusal();
      keep(kRefusals, record_of({{"code", refusal.code()}, {"message", refusal.message()}}));
      listener.print(fmt::format("({} was refused: {})", profile.name, refusal.message()));
    }
  }
  return weight;
}

void TestClient::report_script_failures(script::Host& listener) {
  const std::string& problem = session->script_status().problem;
  if (std::exchange(script_problem, problem) != problem && !problem.empty()) failures.add(problem);
  failures.deliver([&](std::string_view failure) {
    listener.failed(script::Fault::kError,
                    fmt::format("in {}'s client: {}", profile.name, failure));
  });
}

sim::Table TestClient::describe(const protocol::EntityState& entity) const {
  const sim::Game& game = *session->world().game;
  const protocol::Traits& traits = entity.traits;
  const std::string_view move_state = session->move_state(entity);
  return record_of(
      {{"id", whole_value(entity.id)},
       {"kind", game.entity_kinds.at(traits.kind).name},
       {"name", text_or_nil(traits.name)},
       {"x", entity.place.corner.x - traits.bound_offset.x},
       {"y", entity.place.corner.y - traits.bound_offset.y},
       {"elevation", entity.stance.elevation},
       {"level", game.levels.at(traits.level).name},
       {"width", traits.size.width},
       {"height", traits.size.height},
       {"facing", std::string{sim::kFacingNames.at(static_cast<std::size_t>(entity.place.facing))}},
       {"container", id_or_nil(traits.container)},
       {"properties", traits.properties},
       {"health", move_state.empty() ? sim::Value{} : entity.status.health},
       {"move_state", text_or_nil(move_state)},
       {"action_state", text_or_nil(session->action_state(entity))}});
}

sim::Table TestClient::view() const {
  const protocol::View& shown = session->view();
  std::map<std::uint32_t, const protocol::EntityState*> by_id;
  for (const protocol::EntityState& entity : shown.slots()) {
    if (entity.id != 0) by_id[entity.id] = &entity;
  }
  sim::Table entities;
  for (const auto& [id, entity] : by_id) append_to(entities, describe(*entity));
  const client::SharedState& state = session->state();
  return record_of({{"tick", whole_value(shown.tick())},
                    {"level", session->world().game->levels.at(shown.level()).name},
                    {"following", id_or_nil(shown.following())},
                    {"entities", entities},
                    {"room", state.room},
                    {"team", state.team},
                    {"team_name", text_or_nil(state.team_name)},
                    {"private", state.private_state}});
}

}  // namespace sidestep::cli
