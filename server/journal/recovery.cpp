#include "server/journal/recovery.hpp"

#include "server/core/log.hpp"
#include "server/journal/room_recovery.hpp"
#include "server/journal/stored_rooms.hpp"

namespace sidestep::server {

Recovery::Recovery(Store& store, JournalWriter* writer, const HostedWorlds& worlds)
    : store_{&store.queue()}, writer_{writer} {
  std::list<RecoveryPlan> plans;
  store.run_now([&](Database& database) {
    plans = plan_stored_rooms(database, worlds);
    arrivals_ = find_arrivals(database);
  });
  if (writer != nullptr) {
    plans.splice(plans.end(), plan_recoveries(*writer, worlds, store_->settings.limits, plans));
  }
  for (RecoveryPlan& plan : plans) {
    expected_.push_back({plan.facts, std::move(plan.people)});
    waiting_.push_back(std::make_unique<RoomRecovery>(std::move(plan)));
  }
}

Recovery::~Recovery() = default;

bool Recovery::take_turn(const std::function<bool()>& goes_on) {
  std::unique_lock lock{mutex_};
  if (waiting_.empty()) return false;
  std::unique_ptr<RoomRecovery> room = std::move(waiting_.front());
  waiting_.pop_front();
  lock.unlock();
  const RecoveryPlan& plan = room->plan();
  try {
    while (room->advance()) {
      if (goes_on()) continue;
      lock.lock();
      waiting_.push_back(std::move(room));
      return true;
    }
    const Outcome outcome{plan.facts, std::make_shared<SavedRoom>(room->finish())};
    store_->metrics.rooms_recovered.add();
    plan.source == RecoveryPlan::Source::kJournal ? import_room(outcome) : outcomes_->post(outcome);
  } catch (const std::exception& error) {
    give_up(plan, error.what());
  }
  return true;
}

// Its next journal will say that the store has it, so that must be true first.
void Recovery::import_room(const Outcome& outcome) {
  const auto work = [outcome, store = store_](Database& database) {
    const auto& [facts, saved] = outcome;
    put_room_and_assets(database, to_stored_room(facts, *saved, "", {}, store->settings.limits),
                        facts.world, saved->script);
  };
  const auto done = [outcome, outcomes = outcomes_](const std::optional<Refusal>& failure) {
    outcomes->post({outcome.facts, failure ? nullptr : outcome.saved});
  };
  store_->post({work, done});
}

void Recovery::give_up(const RecoveryPlan& plan, const std::string& why) {
  if (plan.source == RecoveryPlan::Source::kJournal) {
    log_error("room {} is lost: {}", plan.facts.name, why);
  } else {
    log_error("room {} cannot be recovered, and is left in the store, asleep: {}", plan.facts.name,
              why);
    store_->post({[uid = uid_of_room(plan.facts.seed)](Database& database) {
      end_room(database, uid, /*sleeps=*/true);
    }});
  }
  if (writer_ != nullptr) writer_->queue().post({plan.facts.seed, 0, UnrecoverableEntry{why}});
  outcomes_->post({plan.facts, nullptr});
}

SavedRoom recover_room(RecoveryPlan plan) {
  RoomRecovery room{std::move(plan)};
  while (room.advance()) {
  }
  return room.finish();
}

}  // namespace sidestep::server
