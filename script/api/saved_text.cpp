#include "script/api/saved_text.hpp"

#include <charconv>

namespace sidestep::script::lua {
namespace {

constexpr std::string_view kThingMark = "\1";

}  // namespace

std::string saved_thing(const Handle& handle) {
  return concat({kThingMark, handle[0], " ", handle[1], " ", handle[2], " ", handle[3]});
}

std::optional<Handle> thing_in(const sim::Game& game, std::string_view saved) {
  if (!saved.starts_with(kThingMark)) return std::nullopt;
  Handle handle{};
  const char* separator = saved.data();
  const char* end = saved.data() + saved.size();
  for (std::int64_t& part : handle) {
    if (separator == end) return std::nullopt;
    const auto [next, error] = std::from_chars(separator + 1, end, part);
    if (error != std::errc{}) return std::nullopt;
    separator = next;
  }
  if (!is_possible(game, handle)) return std::nullopt;
  return handle;
}

std::string saved_text(std::string_view text) {
  return text.starts_with(kThingMark) ? concat({kThingMark, text}) : std::string{text};
}

std::string_view text_in(std::string_view saved) {
  return saved.substr(saved.starts_with(kThingMark) ? 1 : 0);
}

}  // namespace sidestep::script::lua
