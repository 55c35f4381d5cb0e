#pragma once

#include "script/testing/parcel.hpp"

namespace sidestep::script::lua {

/// Much as it would be written in Lua, and cut short if that is long.
std::string show(const Parcel& value);
/// As a step of a path: ".bag" or "[2]".
std::string show_key(const Parcel& key);
/// Text that is the same only for the same scalar or thing.
std::string fingerprint(const Parcel& key);

/// Nothing if they are equal: tables by their entries, and all else as `==` has it.
std::optional<std::string> describe_difference(const Parcel& actual, const Parcel& expected);

}  // namespace sidestep::script::lua
