#include "server/core/wakeup.hpp"

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace sidestep::server {

Wakeup::Wakeup() : descriptor_{eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)} {
  if (descriptor_ < 0) throw std::system_error{errno, std::generic_category(), "eventfd"};
}

Wakeup::~Wakeup() { close(descriptor_); }

void Wakeup::signal() const { eventfd_write(descriptor_, 1); }

void Wakeup::clear() const {
  eventfd_t signals = 0;
  eventfd_read(descriptor_, &signals);
}

void Wakeup::wait(protocol::Time until) const {
  const std::chrono::nanoseconds left = until - std::chrono::steady_clock::now();
  if (left.count() <= 0) return;
  const timespec timeout{left.count() / 1'000'000'000, left.count() % 1'000'000'000};
  pollfd watched{descriptor_, POLLIN, 0};
  if (ppoll(&watched, 1, &timeout, nullptr) > 0) clear();
}

}  // namespace sidestep::server
