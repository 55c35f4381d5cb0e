# Makes sidestep_lua. It is built from source, since every platform must run the same Lua, and that
# must not use the C library's mathematics.
set(SIDESTEP_LUA_SOURCE ${PROJECT_BINARY_DIR}/lua-source CACHE PATH
  "Lua 5.4's source, with its files in src/. If it is not there, Debian's is fetched into it.")
if(NOT EXISTS ${SIDESTEP_LUA_SOURCE})
  execute_process(COMMAND ${CMAKE_CURRENT_LIST_DIR}/fetch_lua.sh ${SIDESTEP_LUA_SOURCE}
    OUTPUT_QUIET ERROR_VARIABLE problem)
endif()
if(NOT EXISTS ${SIDESTEP_LUA_SOURCE}/src/lua.h)
  set(advice "${SIDESTEP_LUA_SOURCE} has no src/lua.h. Unpack Lua 5.4's source, and give its folder \
as -DSIDESTEP_LUA_SOURCE=FOLDER.\n${problem}")
  if(PROJECT_IS_TOP_LEVEL OR SIDESTEP_SERVER)
    message(FATAL_ERROR ${advice})
  endif()
  message(WARNING "The client will run no predicted script: ${advice}")
  return()
endif()

# Debian's luaconf.h includes this, for a search path that we do not use.
set(stand_ins ${PROJECT_BINARY_DIR}/generated/lua)
file(CONFIGURE OUTPUT ${stand_ins}/lua5.4-deb-multiarch.h CONTENT "")
set(includes ${CMAKE_CURRENT_LIST_DIR} ${SIDESTEP_LUA_SOURCE}/src ${stand_ins})
set(SIDESTEP_LUA_INCLUDES ${includes} PARENT_SCOPE)

# Each package that has Lua in it carries its licence, which ends lua.h.
file(READ ${SIDESTEP_LUA_SOURCE}/src/lua.h header)
string(REGEX MATCH "\\* Copyright .*SOFTWARE\\." licence "${header}")
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/lua-copyright CONTENT "${licence}\n")

add_library(sidestep_lua STATIC ${CMAKE_CURRENT_LIST_DIR}/lua_unit.cc)
target_include_directories(sidestep_lua PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(sidestep_lua SYSTEM PUBLIC "$<BUILD_INTERFACE:${includes}>")
target_compile_options(sidestep_lua PRIVATE -w -ffp-contract=off -fno-sanitize=undefined)
set_target_properties(sidestep_lua PROPERTIES EXPORT_NAME lua)
