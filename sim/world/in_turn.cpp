#include "sim/world/in_turn.hpp"

#include "sim/world/parts.hpp"

namespace sidestep::sim {
namespace {

/// Makes one call when it hears of a bump.
class Deferred final : public Behaviour {
 public:
  explicit Deferred(std::function<void()> call) : call_{std::move(call)} {}

  void bumped(World&, const Contact&) override { call_(); }

 private:
  std::function<void()> call_;
};

template <class Hooks>
class HookPair : public Hooks {
 public:
  HookPair(std::shared_ptr<Hooks> first, std::shared_ptr<Hooks> second)
      : first_{std::move(first)}, second_{std::move(second)} {}

 protected:
  /// Calls `tell` with each. As with a bump, only a despawn makes what has happened untrue.
  void tell_each(World& world, const Contact& parties, const std::function<void(Hooks&)>& tell) {
    Deferred second{[&] { tell(*second_); }};
    world.parts().kernel.tell_in_turn(Notice::kBumped, parties, [&] { tell(*first_); }, second);
  }

  std::shared_ptr<Hooks> first_;
  std::shared_ptr<Hooks> second_;
};

class BehaviourPair final : public HookPair<Behaviour> {
 public:
  using HookPair::HookPair;

  [[nodiscard]] bool may_enter(const World& world, const Question& question) const override {
    return ask(&Behaviour::may_enter, world, question);
  }
  [[nodiscard]] bool may_exit(const World& world, const Question& question) const override {
    return ask(&Behaviour::may_exit, world, question);
  }
  [[nodiscard]] bool may_cross(const World& world, const Question& question) const override {
    return ask(&Behaviour::may_cross, world, question);
  }
  [[nodiscard]] bool may_uncross(const World& world, const Question& question) const override {
    return ask(&Behaviour::may_uncross, world, question);
  }

  void entered(World& world, const Contact& met) override {
    notify(Notice::kEntered, &Behaviour::entered, world, met);
  }
  void exited(World& world, const Contact& met) override {
    notify(Notice::kExited, &Behaviour::exited, world, met);
  }
  void crossed(World& world, const Contact& met) override {
    notify(Notice::kCrossed, &Behaviour::crossed, world, met);
  }
  void uncrossed(World& world, const Contact& met) override {
    notify(Notice::kUncrossed, &Behaviour::uncrossed, world, met);
  }
  void bumped(World& world, const Contact& met) override {
    notify(Notice::kBumped, &Behaviour::bumped, world, met);
  }

  void picked_up(World& world, const Contact& met) override {
    tell_each(world, met, [&](Behaviour& each) { each.picked_up(world, met); });
  }
  void used(World& world, const Contact& met) override {
    tell_each(world, met, [&](Behaviour& each) { each.used(world, met); });
  }
  void shot(World& world, const Contact& met) override {
    tell_each(world, met, [&](Behaviour& each) { each.shot(world, met); });
  }
  void exit_reached(World& world, const Contact& met, bool secret) override {
    tell_each(world, met, [&](Behaviour& each) { each.exit_reached(world, met, secret); });
  }
  void arrived(World& world, EntityId self) override {
    tell_each(world, {self, self}, [&](Behaviour& each) { each.arrived(world, self); });
  }
  void switched(World& world, EntityId self, bool on) override {
    tell_each(world, {self, self}, [&](Behaviour& each) { each.switched(world, self, on); });
  }
  bool squished(World& world, const Contact& met) override {
    bool harm = true;
    tell_each(world, met, [&](Behaviour& each) { harm &= each.squished(world, met); });
    return harm;
  }

  [[nodiscard]] bool hears(Notice notice) const override {
    return first_->hears(notice) || second_->hears(notice);
  }

 private:
  [[nodiscard]] bool ask(decltype(&Behaviour::may_enter) hook, const World& world,
                         Question question) const {
    question.usual_answer = (*first_.*hook)(world, question);
    return (*second_.*hook)(world, question);
  }

  void notify(Notice notice, decltype(&Behaviour::entered) hook, World& world, const Contact& met) {
    world.parts().kernel.tell_in_turn(notice, met, [&] { (*first_.*hook)(world, met); }, *second_);
  }
};

class CharacterHooksPair final : public HookPair<CharacterHooks> {
 public:
  using HookPair::HookPair;

  bool hit(World& world, Hit& hit) override {
    return first_->hit(world, hit) && second_->hit(world, hit);
  }
  void struck(World& world, const Hit& hit) override {
    tell_each(world, {hit.attacker, hit.target},
              [&](CharacterHooks& each) { each.struck(world, hit); });
  }
  bool died(World& world, EntityId self, EntityId killer) override {
    bool as_usual = true;
    tell_each(world, {self, killer},
              [&](CharacterHooks& each) { as_usual &= each.died(world, self, killer); });
    return as_usual;
  }
  void respawned(World& world, EntityId self) override {
    tell_each(world, {self, self}, [&](CharacterHooks& each) { each.respawned(world, self); });
  }
  void state_changed(World& world, EntityId self, StateTrack track, std::string_view from,
                     std::string_view to) override {
    tell_each(world, {self, self},
              [&](CharacterHooks& each) { each.state_changed(world, self, track, from, to); });
  }
};

template <class Pair, class Hooks>
void pair_up(std::shared_ptr<Hooks>& first, const std::shared_ptr<Hooks>& second) {
  if (second) first = first ? std::make_shared<Pair>(first, second) : second;
}

template <class Pair, class Item>
void pair_up(std::vector<Item>& first, const std::vector<Item>& second) {
  first.resize(std::max(first.size(), second.size()));
  for (std::size_t at = 0; at < second.size(); ++at) pair_up<Pair>(first[at], second[at]);
}

}  // namespace

Behaviours in_turn(Behaviours first, const Behaviours& second) {
  for (const auto lists : {&Behaviours::tiles, &Behaviours::lines, &Behaviours::sectors}) {
    pair_up<BehaviourPair>(first.*lists, second.*lists);
  }
  for (const auto list : {&Behaviours::entities, &Behaviours::areas, &Behaviours::movers}) {
    pair_up<BehaviourPair>(first.*list, second.*list);
  }
  pair_up<BehaviourPair>(first.outside, second.outside);
  pair_up<CharacterHooksPair>(first.characters, second.characters);
  return first;
}

}  // namespace sidestep::sim
