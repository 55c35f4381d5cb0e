#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "script/api/classes.hpp"

// The world has no values for entities, tiles and the like, so in saved data each is a string: a
// mark, and then its handle's numbers. A script's own string that starts with the mark has it
// doubled.

namespace sidestep::script::lua {

/// As keys, things come after the first of these and before the second, and nothing else does.
inline constexpr std::string_view kBeforeSavedThings = "\1/";
inline constexpr std::string_view kAfterSavedThings = "\1:";

std::string saved_thing(const Handle& handle);
/// Nothing unless it is a thing that this game could have.
std::optional<Handle> thing_in(const sim::Game& game, std::string_view saved);

std::string saved_text(std::string_view text);
/// For what is no thing.
std::string_view text_in(std::string_view saved);

}  // namespace sidestep::script::lua
