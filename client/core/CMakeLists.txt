# The client core by itself, as WebAssembly and as a shared library. sidestep::client has it too.
#   SIDESTEP_CORE_WASM  the module's path, which the target core_wasm makes
set(protocol ${PROJECT_SOURCE_DIR}/protocol)
file(GLOB sources CONFIGURE_DEPENDS *.cpp ${protocol}/reliable/*.cpp ${protocol}/values/*.cpp
  ${protocol}/wire/*.cpp)
list(APPEND sources ${protocol}/snapshots/entity_state.cpp ${protocol}/snapshots/snapshot.cpp
  ${protocol}/snapshots/view.cpp ${protocol}/snapshots/compact/decoder.cpp
  ${protocol}/snapshots/compact/motion.cpp ${protocol}/snapshots/compact/trends.cpp
  ${protocol}/worlds/decode_world.cpp)

if(SIDESTEP_SERVER AND SIDESTEP_WEB)
  set(SIDESTEP_CORE_WASM ${CMAKE_CURRENT_BINARY_DIR}/wasm/core.wasm CACHE INTERNAL "")
  sidestep_wasm_module(core_wasm ${SIDESTEP_CORE_WASM} ${CMAKE_CURRENT_SOURCE_DIR}/sidestep_core.h
    ${sources})
  add_dependencies(core_wasm protocol_schema)
endif()

if(SIDESTEP_CORE)
  add_library(sidestep_core SHARED ${sources})
  sidestep_defaults(sidestep_core)
  add_dependencies(sidestep_core protocol_schema)
  target_include_directories(sidestep_core SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/generated)
  target_link_libraries(sidestep_core PRIVATE sidestep::sim)
  target_compile_options(sidestep_core PRIVATE -fno-exceptions)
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
