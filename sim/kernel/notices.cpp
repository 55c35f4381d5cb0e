#include <array>
#include <utility>

#include "sim/kernel/kernel.hpp"

namespace sidestep::sim {
namespace {

constexpr Work kWorkPerNotice = 32;

void call(Behaviour& behaviour, Notice notice, World& world, const Contact& contact) {
  // In the order of `Notice`.
  static constexpr std::array kHooks{&Behaviour::exited, &Behaviour::uncrossed, &Behaviour::entered,
                                     &Behaviour::crossed, &Behaviour::bumped};
  (behaviour.*kHooks[static_cast<std::size_t>(notice)])(world, contact);
}

/// The null id for a part of the map.
EntityId entity_of(const Thing& thing) {
  if (const auto* container = std::get_if<Container>(&thing)) return container->id;
  const auto* id = std::get_if<EntityId>(&thing);
  return id ? *id : EntityId{};
}

}  // namespace

void Kernel::record(const Entity& entity, const Thing& thing, Ledger::Overlap change) {
  if (const auto* other = std::get_if<EntityId>(&thing)) {
    ledger.record(entity, entities.at(other->slot), change);
  } else {
    ledger.record(entity, thing, change);
  }
}

void Kernel::relocate_and_record(Entity& entity, const Position& to, EntityId container) {
  geometry->record_overlaps(entity, Ledger::Overlap::kEnded);
  relocate(entity, to, container);
  geometry->record_overlaps(entity, Ledger::Overlap::kBegan);
}

Work Kernel::work_of_overlaps(const Entity& entity) const {
  const KindRules& own = rules_of(entity);
  Work total = work_of_tiles_under(entity);
  for_each_near(entity.box(), entity.position.level, [&](const Entity& other, const Box&) {
    total += 2;  // This look, and the one that records it.
    if (own.is_heard_with(rules_of(other))) total += kWorkOfSorting + kWorkPerNotice;
  });
  return total;
}

Work Kernel::work_of_tiles_under(const Entity& entity) const {
  const Size tile = geometry->cell_size(entity.position.level);
  return static_cast<Work>(entity.spec.size.width / tile.width + 1) *
         static_cast<Work>(entity.spec.size.height / tile.height + 1);
}

void Kernel::give_notices(EntityId id) {
  if (tile_contact_ == nullptr && chain.innermost() == nullptr) ++cause_;
  // A notice may despawn the entity, which settles it for good.
  while (const Entity* entity = entities.find(id)) {
    const std::optional<Ledger::Difference> difference = ledger.take_first(*entity);
    if (!difference) return;
    notify(difference->notice, {id, difference->thing});
  }
}

Behaviour* Kernel::behaviour_of(const Thing& thing) const {
  if (const auto* tile = std::get_if<Tile>(&thing)) return rules.of_tile(*tile);
  if (const auto* area = std::get_if<Area>(&thing)) return rules.of_area(area->id);
  if (const auto* line = std::get_if<Line>(&thing)) return rules.of_line(*line);
  if (const auto* sector = std::get_if<Sector>(&thing)) return rules.of_sector(*sector);
  return rules_of(at(entity_of(thing))).behaviour;
}

void Kernel::notify(Notice notice, const Contact& contact) {
  const KindRules& mover = rules_of(at(contact.mover));
  const bool meets_tile = std::holds_alternative<Tile>(contact.thing) && notice != Notice::kExited;
  const Contact* outer = std::exchange(tile_contact_, meets_tile ? &contact : nullptr);
  work += kWorkPerNotice;
  as_notice([&] {
    const bool echoed = mover.hears_as_mover(notice);
    if (echoed) echoes_.push_back({notice, contact, mover.as_mover});
    if (Behaviour* behaviour = behaviour_of(contact.thing))
      call(*behaviour, notice, *world, contact);
    if (echoed) {
      Behaviour* listener = echoes_.back().listener;
      echoes_.pop_back();
      if (listener) call(*listener, notice, *world, contact);
    }

    if (const auto* tile = std::get_if<Tile>(&contact.thing)) {
      geometry->run_trigger(notice, contact.mover, *tile);
    } else {
      features.noticed(notice, contact);
    }
  });
  tile_contact_ = outer;
}

void Kernel::tell_in_turn(Notice notice, const Contact& contact,
                          const std::function<void()>& tell_first, Behaviour& second) {
  const bool mover_waits = !echoes_.empty() && echoes_.back().notice == notice &&
                           echoes_.back().contact.mover == contact.mover &&
                           echoes_.back().contact.thing == contact.thing;
  const std::ptrdiff_t place = std::ssize(echoes_) - (mover_waits ? 1 : 0);
  echoes_.insert(echoes_.begin() + place, {notice, contact, &second});
  tell_first();
  const bool has_heard = echoes_[place].listener == nullptr;
  echoes_.erase(echoes_.begin() + place);
  if (!has_heard) call(second, notice, *world, contact);
}

void Kernel::squish(const Contact& contact) {
  bool harm = true;
  tell_both(contact, [&](Behaviour& behaviour, const Contact& told) {
    harm &= behaviour.squished(*world, told);
  });
  const EntityId by = entity_of(contact.thing);
  if (harm) features.kill(contact.mover, entities.alive(by) ? by : EntityId{});
}

template <class IsDue>
void Kernel::give_echoes(IsDue is_due) {
  for (std::size_t i = 0; i < echoes_.size();) {
    if (!echoes_[i].listener || !is_due(echoes_[i])) {
      ++i;
      continue;
    }
    const Echo echo = std::exchange(echoes_[i], {});
    call(*echo.listener, echo.notice, *world, echo.contact);
    i = 0;  // That may have made an earlier one due.
  }
}

void Kernel::give_echoes_of(EntityId id, bool despawning) {
  const auto is_affected = [&](EntityId party) {
    const Entity* entity = entities.find(party);
    return entity && (party == id || (despawning && entity->container == id));
  };
  give_echoes([&](const Echo& echo) {
    // A bump stays true whatever moves, but both its parties must be there to be read.
    if (echo.notice == Notice::kBumped && !despawning) return false;
    return is_affected(echo.contact.mover) || is_affected(entity_of(echo.contact.thing));
  });
}

void Kernel::give_echoes_of(const Tile& replaced) {
  give_echoes([&](const Echo& echo) {
    const auto* tile = std::get_if<Tile>(&echo.contact.thing);
    return echo.notice != Notice::kBumped && tile && tile->cell == replaced.cell &&
           tile->level == replaced.level;
  });
}

}  // namespace sidestep::sim
