#include "server/operations/journal_service.hpp"

#include <pthread.h>

namespace sidestep::server {
namespace {

constexpr std::chrono::milliseconds kWriteInterval{100};
constexpr std::chrono::seconds kLongestLastRun{20};

}  // namespace

void JournalService::write() {
  pthread_setname_np(pthread_self(), "journal");
  while (!stopping_) {
    writer_.run();
    wakeup_.wait(Time::clock::now() + kWriteInterval);
  }
  writer_.finish();
}

bool JournalService::close() {
  ask_to_stop();
  if (writing_.wait_for(kLongestLastRun) != std::future_status::ready) return false;
  writing_.get();  // It throws whatever the thread threw.
  return true;
}

void JournalService::ask_to_stop() {
  stopping_ = true;
  wakeup_.signal();
}

}  // namespace sidestep::server
