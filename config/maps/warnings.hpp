#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "config/maps/syntax/source.hpp"

namespace sidestep::config {

/// What a user should know about a map that still loads. Repeats are counted, not listed.
class Warnings {
 public:
  void add(const Place& where, const std::string& problem);

  [[nodiscard]] std::vector<std::string> lines() const;

 private:
  struct Warning {
    Place first;
    std::string problem;
    std::size_t repeats = 0;
  };

  std::vector<Warning> listed_;
  std::size_t unlisted_ = 0;
};

}  // namespace sidestep::config
