#include "config/settings/plain_data.hpp"

#include <charconv>

namespace sidestep::config {
namespace {

sim::KeyView key_for(const std::string& step) {
  std::int64_t number = 0;
  std::from_chars(step.data(), step.data() + step.size(), number);
  return std::to_string(number) == step ? sim::KeyView{number} : sim::KeyView{step};
}

void set_at_path(sim::Table& table, std::span<const std::string> path, sim::Value& value) {
  if (path.size() == 1) return table.set(key_for(path.front()), std::move(value));
  table.edit(key_for(path.front()), [&](sim::Value& inner) {
    if (!inner.table()) inner = sim::Table{};
    set_at_path(*inner.table(), path.subspan(1), value);
  });
}

}  // namespace

bool set_nested(sim::Table& table, std::span<const std::string> path, sim::Value value) {
  if (std::ssize(path) + value.depth() > sim::kMaxValueDepth) return false;
  set_at_path(table, path, value);
  return true;
}

}  // namespace sidestep::config
