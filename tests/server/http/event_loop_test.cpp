#include <gmock/gmock.h>

#include "server/core/wakeup.hpp"
#include "server/http/event_loop.hpp"

namespace sidestep::server {
namespace {

TEST(EventLoop, RunsEachTaskWhenItsWaitEndsButNotOnceItsWaiterHasGone) {
  EventLoop loop;
  const Wakeup wakeup;
  Waiter waiter{loop};
  std::vector<std::string> done;
  Waiter{loop}.after({}, [&] { done.emplace_back("cancelled"); });
  waiter.when_readable(wakeup.descriptor(), [&] {
    done.emplace_back("readable");
    waiter.after({}, [&] {
      done.emplace_back("timer");
      loop.stop();
    });
  });
  loop.in_background([] {},
                     [&] {
                       done.emplace_back("background");
                       wakeup.signal();
                     });
  loop.run();
  EXPECT_THAT(done, testing::ElementsAre("background", "readable", "timer"));
}

}  // namespace

}  // namespace sidestep::server
