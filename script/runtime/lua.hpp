#pragma once

// In place of Lua's own header of this name. The functions have C++ linkage, so that they do not
// clash with those of any other Lua in a game that links the client.
#include <luaconf.h>
#undef LUA_API
#define LUA_API extern

#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>
