#pragma once

namespace boost::asio {
class io_context;
}

namespace sidestep::server {

/// As `io.run()`, but when events come thick and fast it handles a millisecond's worth at a time.
/// Waking the thread for each WebSocket frame costs more than the frame does.
void run_in_batches(boost::asio::io_context& io);

}  // namespace sidestep::server
