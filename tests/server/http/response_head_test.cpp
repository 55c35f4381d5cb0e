#include <gtest/gtest.h>

#include "server/http/message.hpp"

namespace sidestep::server {
namespace {

TEST(ResponseHead, WritesDatesInTheFixedForm) {
  EXPECT_EQ(http_date(std::chrono::system_clock::from_time_t(1'767'323'045)),
            "Fri, 02 Jan 2026 03:04:05 GMT");
}

}  // namespace
}  // namespace sidestep::server
