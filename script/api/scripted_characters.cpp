#include "script/api/classes.hpp"
#include "script/api/hits.hpp"
#include "script/api/scripted_behaviour.hpp"

namespace sidestep::script::lua {
namespace {

class ScriptedCharacters final : public sim::CharacterHooks {
 public:
  ScriptedCharacters(Context& context, HandlersByKind by_name)
      : context_{&context}, by_name_{std::move(by_name)} {
    for (const sim::EntityKind& kind : context.world.game().entity_kinds) {
      const auto found = by_name_.find(kind.name);
      by_kind_.push_back(found == by_name_.end() ? nullptr : &found->second);
    }
  }
  ScriptedCharacters(const ScriptedCharacters&) = delete;
  ScriptedCharacters& operator=(const ScriptedCharacters&) = delete;

  // If the handler fails, or leaves nonsense in the table, the hit stays as it was.
  bool hit(sim::World&, sim::Hit& hit) override {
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

  void struck(sim::World&, const sim::Hit& hit) override {
    context_->call(handler_of(hit.attacker, KindHook::kStruck), [&](lua_State* lua) {
      push_entity(lua, hit.attacker);
      push_hit(lua, hit);
    });
  }

  bool died(sim::World&, sim::EntityId self, sim::EntityId killer) override {
    return context_->lets_pass(handler_of(self, KindHook::kDied), [&](lua_State* lua) {
      push_entity(lua, self);
      push_entity(lua, killer);
    });
  }

  void respawned(sim::World&, sim::EntityId self) override {
    context_->call(handler_of(self, KindHook::kRespawned),
                   [&](lua_State* lua) { push_entity(lua, self); });
  }

  void state_changed(sim::World&, sim::EntityId self, sim::StateTrack track, std::string_view from,
                     std::string_view to) override {
    const KindHook hook =
        track == sim::StateTrack::kMove ? KindHook::kMoveState : KindHook::kActionState;
    context_->call(handler_of(self, hook), [&](lua_State* lua) {
      push_entity(lua, self);
      push_text(lua, to);
      push_text(lua, from);
    });
  }

 private:
  /// An empty one if the entity is gone.
  [[nodiscard]] const Handler& handler_of(sim::EntityId id, KindHook hook) const {
    static constexpr Handler kNoHandler;
    const sim::Entity* entity = context_->world.find(id);
    if (entity == nullptr || entity->spec.kind >= by_kind_.size()) return kNoHandler;
    const KindHandlers* handlers = by_kind_[entity->spec.kind];
    return handlers == nullptr ? kNoHandler : (*handlers)[hook];
  }

  Context* context_;
  HandlersByKind by_name_;
  std::vector<const KindHandlers*> by_kind_;  ///< Into `by_name_`, or null.
};

}  // namespace

std::shared_ptr<sim::CharacterHooks> scripted_characters(Context& context, HandlersByKind by_name) {
  return std::make_shared<ScriptedCharacters>(context, std::move(by_name));
}

}  // namespace sidestep::script::lua
