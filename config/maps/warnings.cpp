#include "config/maps/warnings.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace sidestep::config {

void Warnings::add(const Place& where, const std::string& problem) {
  constexpr std::size_t kMostListed = 20;
  const auto known = std::ranges::find(listed_, problem, &Warning::problem);
  if (known != listed_.end()) {
    ++known->repeats;
  } else if (listed_.size() < kMostListed || where.offset == Place::kWholeFile) {
    listed_.push_back({where, problem});
  } else {
    ++unlisted_;
  }
}

std::vector<std::string> Warnings::lines() const {
  std::vector<std::string> lines;
  for (const auto& [first, problem, repeats] : listed_) {
    lines.push_back(to_string(first.position()) + ": " + problem);
    if (repeats > 0) lines.back() += fmt::format(" (and {} more like it)", repeats);
  }
  if (unlisted_ > 0) {
    lines.push_back(fmt::format("{}: {} more warnings are not listed",
                                listed_[0].first.source->path.string(), unlisted_));
  }
  return lines;
}

}  // namespace sidestep::config
