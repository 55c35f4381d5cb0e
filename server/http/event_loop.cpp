#include "server/http/event_loop.hpp"

#include <boost/asio/io_context.hpp>
#include <thread>

#include "server/core/time.hpp"

namespace sidestep::server {

void run_in_batches(boost::asio::io_context& io) {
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

}  // namespace sidestep::server
