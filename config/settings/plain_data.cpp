#include "config/settings/plain_data.hpp"

#include <charconv>

namespace sidestep::config {
namespace {

sim::KeyView key_for(const std::string& step) {
  std::int64_t number = 0;
  std::from_chars(step.data(), step.data() + step.size(), number);
  return std::to_string(number) == step ? sim::KeyView{number} : sim::KeyView{step};
}

}  // namespace

bool set_nested(sim::Table& table, std::span<const std::string> path, sim::Value value) {
  if (std::ssize(path) + value.depth() > sim::kMaxValueDepth) return false;
  sim::Table* holder = &table;
  for (const std::string& step : path.first(path.size() - 1)) {
    const sim::KeyView key = key_for(step);
    if (!holder->get(key).table()) holder->set(key, sim::Table{});
    holder = holder->find(key)->table();
  }
  holder->set(key_for(path.back()), std::move(value));
  return true;
}

}  // namespace sidestep::config
