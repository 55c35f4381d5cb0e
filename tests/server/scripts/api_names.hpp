#pragma once

#include <string>
#include <vector>

namespace sidestep::server {

/// Such as "Entity.x", "Room:spawn" and "Script.on_join": all that a script can use or define, from
/// the runtime's own tables, under the names of the classes in sidestep.lua.
std::vector<std::string> api_names();

}  // namespace sidestep::server
