# The client core by itself, as WebAssembly and as a shared library. sidestep::client has it too.
#   SIDESTEP_CORE_WASM      the module's path, which the target core_wasm makes
#   SIDESTEP_CORE_LUA_WASM  the same with Lua, for predicted scripts, which core_lua_wasm makes
set(protocol ${PROJECT_SOURCE_DIR}/protocol)
file(GLOB sources CONFIGURE_DEPENDS *.cpp ${protocol}/reliable/*.cpp ${protocol}/values/*.cpp
  ${protocol}/wire/*.cpp)
list(APPEND sources ${protocol}/snapshots/entity_state.cpp ${protocol}/snapshots/snapshot.cpp
  ${protocol}/snapshots/view.cpp ${protocol}/snapshots/compact/decoder.cpp
  ${protocol}/snapshots/compact/motion.cpp ${protocol}/snapshots/compact/trends.cpp
  ${protocol}/worlds/decode_world.cpp)
file(GLOB script_runner CONFIGURE_DEPENDS scripts/*.cpp)
set(without_lua ${CMAKE_CURRENT_SOURCE_DIR}/without_lua.cc)

if(SIDESTEP_SERVER AND SIDESTEP_WEB)
  set(wasm ${CMAKE_CURRENT_BINARY_DIR}/wasm)
  set(SIDESTEP_CORE_WASM ${wasm}/core.wasm CACHE INTERNAL "")
  set(SIDESTEP_CORE_LUA_WASM ${wasm}/core_lua.wasm CACHE INTERNAL "")
  sidestep_wasm_bitcode(${wasm}/core.o ${sources})
  sidestep_wasm_unit(${wasm}/without_lua.o SOURCES ${without_lua} OPTIONS -flto)

  # Lua's errors are C++ exceptions, which never leave these two units. Debian's libc++ for wasm32
  # has none of its own, and clang 19 loses the option for them in link-time optimisation.
  file(GLOB_RECURSE script CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/script/*.cpp)
  list(FILTER script EXCLUDE REGEX "/script/testing/[^/]*$")
  file(CONFIGURE OUTPUT ${wasm}/include/setjmp.h CONTENT "") # Lua includes it, and has no use for it.
  list(TRANSFORM SIDESTEP_LUA_INCLUDES PREPEND -isystem OUTPUT_VARIABLE lua_options)
  list(APPEND lua_options -isystem${wasm}/include -Oz -w -ffp-contract=off -fexceptions
    -fwasm-exceptions -D_LIBCPP_HAS_NO_EXCEPTIONS)
  sidestep_wasm_unit(${wasm}/script.o SOURCES ${script} ${script_runner} OPTIONS ${lua_options})
  sidestep_wasm_unit(${wasm}/lua.o SOURCES ${PROJECT_SOURCE_DIR}/script/runtime/lua_unit.cc
    OPTIONS ${lua_options})

  set(header ${CMAKE_CURRENT_SOURCE_DIR}/sidestep_core.h)
  add_custom_target(core_bitcode DEPENDS ${wasm}/core.o)
  add_dependencies(core_bitcode protocol_schema)
  sidestep_wasm_module(core_wasm ${SIDESTEP_CORE_WASM} ${header} ${wasm}/core.o ${wasm}/without_lua.o)
  sidestep_wasm_module(core_lua_wasm ${SIDESTEP_CORE_LUA_WASM} ${header}
    ${wasm}/core.o ${wasm}/script.o ${wasm}/lua.o)
  add_dependencies(core_wasm core_bitcode)
  add_dependencies(core_lua_wasm core_bitcode)
endif()

if(SIDESTEP_CORE)
  add_library(sidestep_core SHARED ${sources})
  sidestep_defaults(sidestep_core)
  add_dependencies(sidestep_core protocol_schema)
  target_include_directories(sidestep_core SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/generated)
  target_link_libraries(sidestep_core PRIVATE sidestep::sim)
  target_compile_options(sidestep_core PRIVATE -fno-exceptions)
  if(TARGET sidestep_script)
    target_sources(sidestep_core PRIVATE ${script_runner})
    target_link_libraries(sidestep_core PRIVATE sidestep::script)
    set_target_properties(sidestep_script sidestep_lua PROPERTIES POSITION_INDEPENDENT_CODE ON)
  else()
    target_sources(sidestep_core PRIVATE ${without_lua})
  endif()
  set_target_properties(sidestep_sim PROPERTIES POSITION_INDEPENDENT_CODE ON)
  set_target_properties(sidestep_core PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
  if(NOT APPLE)
    # It shows only the header's functions, and a player need install nothing beside it.
    target_link_options(sidestep_core PRIVATE -static-libgcc -static-libstdc++
      $<$<PLATFORM_ID:Windows>:-static>
      LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:--gc-sections)
  endif()
  if(WIN32)
    set_target_properties(sidestep_core PROPERTIES PREFIX "")
  endif()
endif()
