#pragma once

#include <stdexcept>

namespace sidestep::journal {

/// A journal, or a piece of one, is damaged or is of a later format. `what()` does not name the
/// file.
class Unreadable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace sidestep::journal
