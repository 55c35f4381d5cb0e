// Lua's own sources, as one unit of C++, so that its errors run destructors. Whatever it would ask
// of the C library that differs from one machine to another is redirected here.

#include <cassert>
#include <cctype>
#include <cerrno>
#include <cfloat>
#include <clocale>
#include <cmath>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>

#include "script/runtime/portable_math.hpp"
#include "script/runtime/portable_text.hpp"

// Before the macros below, which would otherwise change them.
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifdef __wasm__
// There is no C++ runtime for exceptions, and none is needed: only Lua throws, and it catches all.
[[noreturn, gnu::noinline]] static void throw_in_wasm(void* handler) {
  __builtin_wasm_throw(0, handler);
  __builtin_unreachable();
}
#define LUAI_THROW(L, c) throw_in_wasm(c)
#define LUAI_TRY(L, c, a)                   \
  try {                                     \
    a                                       \
  } catch (...) {                           \
    if ((c)->status == 0) (c)->status = -1; \
  }
#define luai_jmpbuf int
extern "C" void* __cxa_begin_catch(void* thrown) noexcept { return thrown; }
extern "C" void __cxa_end_catch() {}

#define l_signalT int
#define lua_writestring(text, size) ((void)0)
#define lua_writeline() ((void)0)
#define lua_writestringerror(format, text) ((void)0)
// Scripts cannot reach these, and the module would import a file system for them.
#define fopen(name, mode) nullptr
#define freopen(name, mode, file) nullptr
#undef stdin
#define stdin nullptr
#define time(unused) 0
#define clock() 0
#endif

#define LUA_CORE
#define LUA_LIB
#define LUA_COMPAT_LT_LE  // With no __le, `<=` uses __lt.
#include "script/runtime/lua.hpp"

#undef l_sprintf
#define l_sprintf sidestep::script::portable::format
#undef toupper
#define toupper sidestep::script::portable::upper
#undef tolower
#define tolower sidestep::script::portable::lower
#undef iscntrl
#define iscntrl sidestep::script::portable::is_control
#define strcoll strcmp

#define sin sidestep::script::portable::sin
#define cos sidestep::script::portable::cos
#define tan sidestep::script::portable::tan
#define asin sidestep::script::portable::asin
#define acos sidestep::script::portable::acos
#define atan2 sidestep::script::portable::atan2
#define exp sidestep::script::portable::exp
#define log sidestep::script::portable::log
#define log2 sidestep::script::portable::log2
#define log10 sidestep::script::portable::log10
#define pow sidestep::script::portable::pow

#include "lapi.c"
#include "lauxlib.c"
#include "lbaselib.c"
#include "lcode.c"
#include "lctype.c"
#include "ldebug.c"
#include "ldo.c"
#include "ldump.c"
#include "lfunc.c"
#include "lgc.c"
#include "llex.c"
#include "lmathlib.c"
#include "lmem.c"
#include "lobject.c"
#include "lopcodes.c"
#include "lparser.c"
#include "lstate.c"
#include "lstring.c"
#include "lstrlib.c"
#include "ltable.c"
#include "ltablib.c"
#include "ltm.c"
#include "lundump.c"
#include "lutf8lib.c"
#include "lvm.c"
#include "lzio.c"
