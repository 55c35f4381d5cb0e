#include "tests/server/fake_threads.hpp"

#include <system_error>

namespace sidestep::server {

class FakeThreads::Spare final : public SpareThread {
 public:
  explicit Spare(FakeThreads& all) : all_{&all} { all.spares_.push_back(this); }
  ~Spare() override { all_->spares_.remove(this); }

  ThreadContext context() override { return all_->context_of(timeline_); }
  void wake() override {}
  bool has_ended() override { return ended_; }

  void start(Step step) override {
    if (!all_->has_threads) {
      throw std::system_error{std::make_error_code(std::errc::resource_unavailable_try_again)};
    }
    step_ = std::move(step);
  }

  void turn() {
    if (!ended_) all_->turn(timeline_, [this] { ended_ = !step_(); });
  }

 private:
  FakeThreads* all_;
  Timeline timeline_;
  Step step_;
  bool ended_ = false;
};

std::unique_ptr<SpareThread> FakeThreads::make_spare() { return std::make_unique<Spare>(*this); }

void FakeThreads::turn_spares() {
  for (Spare* spare : spares_) spare->turn();
}

ThreadContext FakeThreads::context_of(const Timeline& timeline) {
  return {ports_, [this] { return *now_ + work_done() - done_before_turn_; },
          [this, &timeline] { return timeline.cpu_time + work_done() - done_before_turn_; }};
}

void FakeThreads::turn(Timeline& timeline, const std::function<void()>& work) {
  if (*now_ < timeline.busy_until) return;
  done_before_turn_ = work_done();
  work();
  const Duration cost = work_done() - done_before_turn_;
  timeline.cpu_time += cost;
  timeline.busy_until = *now_ + cost;
}

}  // namespace sidestep::server
