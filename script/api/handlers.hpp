#pragma once

#include "script/api/arguments.hpp"
#include "script/sandbox/source_map.hpp"

namespace sidestep::script::lua {

/// Reads the table that the script returned, from the top of the stack into the context. Adds a
/// failure for each name or value that makes no sense, up to a hundred.
void read_handlers(lua_State* lua, const SourceMap& sources, std::vector<Failure>& failures);

/// The keys that the script's table may have.
NameList top_level_names();

/// Passes hits, deaths and changes of state to the script, by `sim::EntityKindId`.
std::shared_ptr<sim::CharacterHooks> scripted_characters(Context& context,
                                                         std::vector<Handlers> by_kind);

}  // namespace sidestep::script::lua
