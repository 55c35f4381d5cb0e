#include "client/native/error.hpp"

#include <utility>

namespace sidestep::client {

Error::Error(std::string code, const std::string& message)
    : std::runtime_error{message}, code_{std::move(code)} {}

}  // namespace sidestep::client
