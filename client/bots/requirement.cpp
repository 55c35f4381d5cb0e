#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "client/bots/report.hpp"

namespace sidestep::client {
namespace {

using Numbers = std::map<std::string, double>;

/// A script may count anything, and what it never counted is 0.
bool is_script_count(const std::string& key) {
  return key.starts_with("counts.") && key != "counts.";
}

/// By their keys, such as "server.cpu". Lists are left out.
Numbers numbers_in(const nlohmann::ordered_json& object, const std::string& prefix = "") {
  Numbers numbers;
  for (auto item = object.begin(); item != object.end(); ++item) {
    if (item->is_number()) numbers[prefix + item.key()] = item->get<double>();
    if (item->is_object()) numbers.merge(numbers_in(*item, prefix + item.key() + '.'));
  }
  return numbers;
}

}  // namespace

Requirement::Requirement(const std::string& text) {
  std::string rest = text;
  std::erase(rest, ' ');
  const std::size_t start = std::min(rest.find_first_of("<>"), rest.size());
  key_ = rest.substr(0, start);
  relation_ = rest.substr(start, start + 1 < rest.size() && rest[start + 1] == '=' ? 2 : 1);
  const char* number = rest.c_str() + start + relation_.size();
  char* end = nullptr;
  bound_ = std::strtod(number, &end);
  if (end == number || *end != '\0' || !std::isfinite(bound_)) {
    throw std::invalid_argument{fmt::format(
        "--require '{}': give a key, one of < <= > >=, and a number, such as 'tick_hz>=29.5'",
        text)};
  }
  const Numbers known = numbers_in(to_json({.script = ScriptResults{}, .server = ServerFigures{}}));
  if (known.contains(key_) || is_script_count(key_)) return;
  std::string keys;
  for (const auto& [key, value] : known) keys += (keys.empty() ? "" : ", ") + key;
  throw std::invalid_argument{
      fmt::format("--require '{}': the report has no number '{}'; it has {}", text, key_, keys)};
}

bool Requirement::needs_script() const {
  return is_script_count(key_) || key_ == "finished" || key_ == "turned_away";
}

std::optional<std::string> Requirement::fault_in(const LoadReport& report) const {
  const std::string wanted = fmt::format("{} {} {:g}", key_, relation_, bound_);
  Numbers numbers = numbers_in(to_json(report));
  if (is_script_count(key_)) numbers.try_emplace(key_, 0);
  const auto found = numbers.find(key_);
  if (found == numbers.end() || (report.seconds == 0 && !needs_script())) {
    return wanted + ", but it was not measured";
  }
  const double value = found->second;
  const bool beyond = relation_.starts_with('<') ? value < bound_ : value > bound_;
  if (beyond || (relation_.ends_with('=') && value == bound_)) return std::nullopt;
  return fmt::format("{}, but it was {:g}", wanted, value);
}

}  // namespace sidestep::client
