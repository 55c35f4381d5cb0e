#include "sim/behaviours/ready_made_behaviours.hpp"

#include <set>

#include "sim/behaviours/list.hpp"
#include "sim/kernel/work_queue.hpp"

namespace sidestep::sim {

static_assert([] {
  ReadyMade::describe([]<class Member>(Member) {
    static_assert(AllRunners::kLinesFor<Member> == 1, "give each behaviour one line in list.hpp");
  });
  return true;
}());

struct ReadyMadeBehaviours::Runners : AllRunners {
  using AllRunners::AllRunners;
};

template <unsigned Flags>
void ReadyMadeBehaviours::while_alive(EntityId id, const ReadyMade* all, auto visit) {
  if (!all) return;
  runners_->for_each_part<Flags>(*all, [&](auto& runner, auto& part) {
    if (kernel_.entities.alive(id)) visit(runner, kernel_.at(id), part);
  });
}

ReadyMadeBehaviours::ReadyMadeBehaviours(Kernel& kernel, Walks& walks)
    : kernel_{kernel}, walks_{walks}, runners_{std::make_unique<Runners>(kernel)} {
  for (const EntityKind& kind : kernel.game->entity_kinds) {
    any_thinks_ |= Runners::any_runs(kind.ready_made, when::kReacting | when::kIdle);
    any_senses_ |= Runners::any_runs(kind.ready_made, when::kSensing | when::kResponding);
  }
}

ReadyMadeBehaviours::~ReadyMadeBehaviours() = default;

void ReadyMadeBehaviours::add_rules(Rulebook& book) const {
  const std::vector<EntityKind>& kinds = kernel_.game->entity_kinds;
  std::set<std::string_view> named;
  for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
    const ReadyMade& all = kinds[kind].ready_made;
    if (all == ReadyMade{}) continue;
    KindRules& rules = book.kinds[kind];
    rules.ready_made = &all;
    rules.no_entry = all.no_entry;
    rules.no_exit = all.no_exit;
    rules.is_fixture = (traits_of(all) & trait::kAnchored) != 0;
    rules.no_way_round = (traits_of(all) & trait::kNoWayRound) != 0;
    rules.is_platform = Runners::any_runs(all, when::kSolidsMove);
    rules.feels_bumps |= Runners::any_runs(all, when::kBumped);
    rules.hears_crossing |= Runners::any_runs(all, when::kCrossed);
    rules.hears_named = Runners::any_runs(all, when::kCrossedByNamed);
    runners_->for_each_part<when::kCrossedByNamed>(
        all, [&](auto&, auto& part) { named.insert(part.by.begin(), part.by.end()); });
  }
  for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
    book.kinds[kind].is_named = kind == kPlayerKind || named.contains(kinds[kind].name);
  }
}

void ReadyMadeBehaviours::spawned(Entity& entity) {
  const ReadyMade* all = kernel_.rules_of(entity).ready_made;
  if (!all) return;
  runners_->for_each_part<when::kSpawned>(
      *all, [&](auto& runner, auto& part) { runner.spawned(entity, part); });
}

void ReadyMadeBehaviours::released(EntityId id) {
  runners_->for_each<when::kSaved>([&](auto& runner) { runner.released(id); });
}

void ReadyMadeBehaviours::noticed(Notice notice, const Contact& contact) {
  const auto* thing = std::get_if<EntityId>(&contact.thing);
  if (!thing) return;
  const auto cross = [&](EntityId id, EntityId other) {
    while_alive<when::kCrossed | when::kCrossedByNamed>(
        id, ready_made_of(kernel_, id),
        [&](auto& runner, Entity& self, auto& part) { runner.crossed(self, part, other); });
  };
  if (notice == Notice::kCrossed) {
    cross(*thing, contact.mover);
    cross(contact.mover, *thing);
  } else if (notice == Notice::kBumped) {
    while_alive<when::kBumped>(
        *thing, ready_made_of(kernel_, *thing),
        [&](auto& runner, Entity& self, auto& part) { runner.bumped(self, part, contact); });
  }
}

void ReadyMadeBehaviours::choose_walk(const Entity& npc, const ReadyMade& all) {
  const Walk* walk = walks_.find(npc.id);
  if (npc.container || (walk && !walk->ready_made)) return;
  std::optional<Course> course;
  runners_->for_each_part<when::kReacting>(all, [&](auto& runner, auto& part) {
    if (!course) course = runner.react(npc, part);
  });
  if (!course && walk) {
    // Whoever it was reacting to is out of sight. A stroll goes on.
    if (std::holds_alternative<EntityId>(walk->course.target)) walks_.stop(npc.id);
    return;
  }
  runners_->for_each_part<when::kIdle>(all, [&](auto& runner, auto& part) {
    if (!course) course = runner.idle(npc, part);
  });
  if (course) walks_.start({.walker = npc.id, .course = *course, .ready_made = true});
}

void ReadyMadeBehaviours::think() {
  if (!any_thinks_) return;
  WorkQueue queue{kernel_, kernel_.turns.thoughts[kernel_.ticks % kTicksPerThought]};
  for (const Entity& entity : kernel_.entities) {
    if ((kernel_.ticks + entity.born) % kTicksPerThought != 0) continue;
    const ReadyMade* all = kernel_.rules_of(entity).ready_made;
    if (all) queue.serve(entity, [&] { choose_walk(entity, *all); });
  }
}

void ReadyMadeBehaviours::sense_and_respond() {
  if (!any_senses_) return;
  roll_.clear();
  for (const Entity& entity : kernel_.entities) {
    const ReadyMade* all = kernel_.rules_of(entity).ready_made;
    if (all && Runners::any_runs(*all, when::kSensing | when::kResponding))
      roll_.push_back({entity.id, all});
  }
  channels_.clear();
  WorkQueue senses{kernel_, kernel_.turns.plates};
  for (const auto& [id, all] : roll_) {
    while_alive<when::kSensing>(id, all, [&](auto& runner, Entity& self, auto& part) {
      runner.sense(self, part, senses, channels_);
    });
  }
  std::ranges::sort(channels_);
  WorkQueue responses{kernel_, kernel_.turns.doors};
  for (const auto& [id, all] : roll_) {
    while_alive<when::kResponding>(id, all, [&](auto& runner, Entity& self, auto& part) {
      runner.respond(self, part, responses, channels_);
    });
  }
}

void ReadyMadeBehaviours::save(WorldState& state) const {
  runners_->for_each<when::kSaved>([&](const auto& runner) { runner.save(state); });
}

void ReadyMadeBehaviours::restore(const WorldState& state) {
  runners_->for_each<when::kSaved>([&](auto& runner) { runner.restore(state); });
}

}  // namespace sidestep::sim
