#include "script/api/scripted_characters.hpp"

#include "script/api/classes.hpp"
#include "script/api/hits.hpp"

namespace sidestep::script::lua {

ScriptedCharacters::ScriptedCharacters(Context& context,
                                       std::map<std::string_view, KindHandlers> by_name)
    : context_{&context}, by_name_{std::move(by_name)} {
  for (const sim::EntityKind& kind : context.world.game().entity_kinds) {
    const auto found = by_name_.find(kind.name);
    by_kind_.push_back(found == by_name_.end() ? nullptr : &found->second);
  }
}

const Handler& ScriptedCharacters::handler_of(sim::EntityId id, KindHook hook) const {
  static constexpr Handler kNoHandler;
  const sim::Entity* entity = context_->world.find(id);
  if (entity == nullptr || entity->spec.kind >= by_kind_.size()) return kNoHandler;
  const KindHandlers* handlers = by_kind_[entity->spec.kind];
  return handlers == nullptr ? kNoHandler : (*handlers)[hook];
}

// If the handler fails, or leaves nonsense in the table, the hit stays as it was.
bool ScriptedCharacters::hit(sim::World& /*world*/, sim::Hit& hit) {
  bool refused = false;
  const auto push = [&](lua_State* lua) {
    push_entity(lua, hit.target);
    push_hit(lua, hit);
    lua_copy(lua, -1, 1);
  };
  context_->call(handler_of(hit.target, KindHook::kHit), push, [&](lua_State* lua) {
    refused = is_false(lua, -1);
    if (!refused) hit = edited_hit_at(lua, 1, hit);
  });
  return !refused;
}

void ScriptedCharacters::struck(sim::World& /*world*/, const sim::Hit& hit) {
  context_->call(handler_of(hit.attacker, KindHook::kStruck), [&](lua_State* lua) {
    push_entity(lua, hit.attacker);
    push_hit(lua, hit);
  });
}

bool ScriptedCharacters::died(sim::World& /*world*/, sim::EntityId self, sim::EntityId killer) {
  return context_->lets_pass(handler_of(self, KindHook::kDied), [&](lua_State* lua) {
    push_entity(lua, self);
    push_entity(lua, killer);
  });
}

void ScriptedCharacters::respawned(sim::World& /*world*/, sim::EntityId self) {
  context_->call(handler_of(self, KindHook::kRespawned),
                 [&](lua_State* lua) { push_entity(lua, self); });
}

void ScriptedCharacters::state_changed(sim::World& /*world*/, sim::EntityId self,
                                       sim::StateTrack track, std::string_view from,
                                       std::string_view to) {
  const KindHook hook =
      track == sim::StateTrack::kMove ? KindHook::kMoveState : KindHook::kActionState;
  context_->call(handler_of(self, hook), [&](lua_State* lua) {
    push_entity(lua, self);
    push_text(lua, to);
    push_text(lua, from);
  });
}

}  // namespace sidestep::script::lua
