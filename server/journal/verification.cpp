#include "server/journal/verification.hpp"

#include <algorithm>

#include "protocol/journal/difference.hpp"
#include "server/journal/playback.hpp"
#include "server/journal/room_codec.hpp"
#include "server/simulation/frame_builder.hpp"

namespace sidestep::server {
namespace {

class Verifier final : public PlaybackObserver {
 public:
  Verifier(const sim::World& world, Verification& found) : world_{world}, found_{found} {}

  void seated(const SavedSeat& seat) override {
    const sim::Entity* entity = world_.find(seat.entity);
    if (entity != nullptr) found_.players[wire_id(entity)] = seat.profile.name;
  }

  void hashed(std::uint64_t recorded) override {
    if (!found_.our_rules) return;
    ++found_.hashes;
    if (!found_.wrong_hash_tick && recorded != world_.hash())
      found_.wrong_hash_tick = world_.ticks();
  }

  void checkpoint_reached(const sim::WorldState& recorded,
                          const sim::WorldState& replayed) override {
    if (!found_.our_rules) return;
    ++found_.checkpoints;
    if (found_.divergence) return;
    const std::optional<journal::Difference> difference =
        journal::first_difference(recorded, replayed);
    if (!difference) return;
    found_.divergence = {.tick = recorded.ticks,
                         .field = difference->field,
                         .recorded = difference->one,
                         .replayed = difference->other};
    const std::vector<sim::EntityKind>& kinds = world_.game().entity_kinds;
    for (const sim::WorldState* state : {&replayed, &recorded}) {
      const auto entity = std::ranges::find(state->entities, difference->entity, &sim::Entity::id);
      if (entity == state->entities.end()) continue;
      found_.divergence->entity = wire_id(&*entity);
      if (entity->spec.kind < kinds.size()) found_.divergence->kind = kinds[entity->spec.kind].name;
    }
  }

  void skipped() override { ++found_.unrepeatable_steps; }

 private:
  const sim::World& world_;
  Verification& found_;
};

}  // namespace

Verification verify_journal(const JournalFile& file, const VerifyOptions& options) {
  const stored::Header& header = file.header();
  const auto hosted =
      std::make_shared<const HostedWorld>(from_stored(journal::parse<stored::World>(file.world())));
  script::Host nobody;
  Simulation simulation{hosted, header.seed(), header.room(), limits_for_playback(header.limits()),
                        nobody};
  sim::World& world = simulation.world();
  Verification found{.world = hosted->settings.name,
                     .tick_rate = hosted->data.tick_rate,
                     .our_rules = file.has_our_rules()};
  Verifier verifier{world, found};
  Playback playback{file, file.checkpoints().front(), simulation, verifier};
  found.first_tick = world.ticks();
  do {
    options.progress(playback.progress());
    if (options.moves) options.moves(world.ticks(), world.trace_moves(true));
  } while (playback.advance());
  found.last_tick = world.ticks();
  return found;
}

}  // namespace sidestep::server
