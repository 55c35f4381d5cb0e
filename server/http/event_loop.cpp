#include "server/http/event_loop.hpp"

#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <thread>

namespace sidestep::server {
namespace {

auto unless_cancelled(Task task) {
  return [task = std::move(task)](const boost::system::error_code& failure, auto...) {
    if (!failure) task();
  };
}

}  // namespace

struct EventLoop::State {
  boost::asio::io_context io{1};
  boost::asio::thread_pool background{1};
};

EventLoop::EventLoop() : state_{std::make_unique<State>()} {}

EventLoop::~EventLoop() = default;

void EventLoop::run() {
  boost::asio::io_context& io = state_->io;
  constexpr std::chrono::milliseconds kBatch{1};
  constexpr int kMostWakingsPerBatch = 3;
  Time batch_ends;
  int wakings = 0;
  while (io.run_one() > 0) {
    const Time woke = Time::clock::now();
    const bool busy = io.poll() >= kMostWakingsPerBatch;
    if (woke >= batch_ends) {
      batch_ends = woke + kBatch;
      wakings = 0;
    }
    if (busy || ++wakings >= kMostWakingsPerBatch) std::this_thread::sleep_until(batch_ends);
  }
}

void EventLoop::stop() { state_->io.stop(); }

void EventLoop::post(Task task) { boost::asio::post(state_->io, std::move(task)); }

void EventLoop::after(Duration delay, Task task) {
  const auto timer = std::make_shared<boost::asio::steady_timer>(state_->io, delay);
  timer->async_wait(unless_cancelled([timer, task = std::move(task)] { task(); }));
}

void EventLoop::in_background(Task work, Task then) {
  boost::asio::post(state_->background,
                    [&io = state_->io, work = std::move(work), then = std::move(then)]() mutable {
                      work();
                      boost::asio::post(io, std::move(then));
                    });
}

boost::asio::io_context& EventLoop::context() { return state_->io; }

struct Waiter::State {
  explicit State(boost::asio::io_context& io) : timer{io}, watched{io}, signals{io} {}

  boost::asio::steady_timer timer;
  boost::asio::posix::stream_descriptor watched;
  boost::asio::signal_set signals;
};

Waiter::Waiter(EventLoop& loop, const std::vector<int>& signals)
    : state_{std::make_unique<State>(loop.context())} {
  for (const int signal : signals) state_->signals.add(signal);
}

Waiter::~Waiter() { state_->watched.release(); }

void Waiter::after(Duration delay, Task task) {
  // While Asio holds a descriptor each arrival wakes the thread, even with nobody waiting.
  state_->watched.release();
  state_->timer.expires_after(delay);
  state_->timer.async_wait(unless_cancelled(std::move(task)));
}

void Waiter::when_readable(int descriptor, Task task) {
  if (!state_->watched.is_open()) state_->watched.assign(descriptor);
  state_->watched.async_wait(boost::asio::posix::descriptor_base::wait_read,
                             unless_cancelled(std::move(task)));
}

void Waiter::on_signal(Task task) { state_->signals.async_wait(unless_cancelled(std::move(task))); }

}  // namespace sidestep::server
