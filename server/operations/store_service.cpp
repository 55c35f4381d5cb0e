#include "server/operations/store_service.hpp"

#include <malloc.h>
#include <pthread.h>

#include <thread>

#include "server/core/log.hpp"

namespace sidestep::server {
namespace {

constexpr const char* kSqliteFile = "sidestep.db";
// A database that was started with the server may need a moment.
constexpr std::chrono::seconds kPatienceAtStart{3};
constexpr std::chrono::seconds kPatienceAtEnd{10};
constexpr std::chrono::milliseconds kStoreRetryInterval{250};
// Rooms' commits fall due together, and each is posted at its room's next tick.
constexpr std::chrono::milliseconds kTimeToGather{60};
constexpr int kKeptBytes = 4 << 20;

std::unique_ptr<Store> open_store(const config::Settings& settings) {
  const std::string& url = settings.store.url;
  const config::SourcePosition where{url.empty() ? "server.data_dir" : "store.url"};
  const Connector connect = [url, file = settings.server.data_dir / kSqliteFile] {
    return url.empty() ? open_sqlite(file) : open_postgres(url);
  };
  const Time deadline = Time::clock::now() + kPatienceAtStart;
  for (;; std::this_thread::sleep_for(kStoreRetryInterval)) {
    try {
      return std::make_unique<Store>(connect, settings);
    } catch (const StoreDown& error) {
      if (!url.empty() && Time::clock::now() < deadline) continue;
      where.fail("the store cannot be opened: {}", error.what());
    } catch (const StoreRejection& error) {
      where.fail("the store cannot be used: {}", error.what());
    }
  }
}

}  // namespace

StoreService::StoreService(const config::Settings& settings) : store_{open_store(settings)} {
  // Or else each commit gives its buffers back to the system, and the next faults them in again.
  mallopt(M_MMAP_THRESHOLD, kKeptBytes);
  mallopt(M_TRIM_THRESHOLD, 2 * kKeptBytes);
  store_->queue().wake_store = [this] { jobs_ready_.signal(); };
  store_->queue().wake_io = [this] { reports_ready_.signal(); };
}

void StoreService::run() {
  pthread_setname_np(pthread_self(), "store");
  const StoreQueue& queue = store_->queue();
  const auto wait_until = [this](Time deadline, const auto& is_ready) {
    while (!stopping_ && !is_ready() && Time::clock::now() < deadline) jobs_ready_.wait(deadline);
  };
  while (!stopping_) {
    if (store_->run()) {
      wait_until(Time::max(), [&] { return !queue.jobs.empty(); });
      wait_until(Time::clock::now() + kTimeToGather, [&] { return queue.has_urgent_job.load(); });
    } else {
      wait_until(Time::clock::now() + kStoreRetryInterval, [] { return false; });
    }
  }
}

bool StoreService::flush() {
  if (has_given_up_ || store_->state() == Store::State::kLost) return false;
  const auto reached = std::make_shared<std::promise<void>>();
  store_->queue().post(
      {.work = [](Database&) {}, .done = [reached](const auto&) { reached->set_value(); }});
  has_given_up_ = reached->get_future().wait_for(kPatienceAtEnd) != std::future_status::ready;
  return !has_given_up_;
}

bool StoreService::close() {
  if (!flush()) return false;
  ask_to_stop();
  thread_.get();  // It throws whatever the thread threw.
  return true;
}

void StoreService::ask_to_stop() {
  stopping_ = true;
  jobs_ready_.signal();
}

}  // namespace sidestep::server
