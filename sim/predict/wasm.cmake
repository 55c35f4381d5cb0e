# Builds sim as WebAssembly, whatever compiler and flags the rest of the build uses.
#   SIDESTEP_WEB             whether to build it, and all that hangs on it
#   SIDESTEP_PREDICTOR_WASM  the module's path, which the target predictor_wasm makes
find_program(SIDESTEP_WASM_COMPILER NAMES clang++-19 clang++ DOC "A clang that targets wasm32-wasi")
set(SIDESTEP_WASM_FLAGS --target=wasm32-wasi -std=c++20 -Os -DNDEBUG -fno-exceptions -fno-rtti
  CACHE INTERNAL "")

# Only a yes is remembered, so that installing the tools later is enough.
if(SIDESTEP_WASM_COMPILER AND NOT SIDESTEP_WASM_WORKS AND (SIDESTEP_WEB OR NOT DEFINED SIDESTEP_WEB))
  set(trial ${CMAKE_CURRENT_BINARY_DIR}/wasm_trial)
  file(WRITE ${trial}.cpp "#include <new>\nint main() { delete new int; }\n")
  execute_process(COMMAND ${SIDESTEP_WASM_COMPILER} ${SIDESTEP_WASM_FLAGS} ${trial}.cpp
    -o ${trial}.wasm RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
  if(NOT failed)
    set(SIDESTEP_WASM_WORKS ON CACHE INTERNAL "")
  endif()
endif()
find_program(SIDESTEP_NODE NAMES node nodejs)
find_program(SIDESTEP_NPM npm)
if(SIDESTEP_WASM_WORKS AND SIDESTEP_NODE AND SIDESTEP_NPM)
  set(web_tools ON)
else()
  set(web_tools OFF)
endif()

option(SIDESTEP_WEB "Build the WebAssembly modules and the play page" ${web_tools})
if(NOT SIDESTEP_WEB)
  unset(SIDESTEP_PREDICTOR_WASM CACHE)
  message(STATUS "SIDESTEP_WEB is off: the server will have no play page")
  return()
elseif(NOT web_tools)
  message(FATAL_ERROR "SIDESTEP_WEB needs Node, npm, and clang 19 with lld, wasi-libc and libc++ "
    "for wasm32. `./dev setup` installs them; -DSIDESTEP_WEB=OFF builds a server with no play page.")
endif()

# sidestep_wasm_unit(OBJECT SOURCES... OPTIONS...) compiles those full paths as one unit.
function(sidestep_wasm_unit object)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" "SOURCES;OPTIONS")
  string(REPLACE "${PROJECT_SOURCE_DIR}/" "" sources "${given_SOURCES}")
  list(TRANSFORM sources REPLACE ".+" "#include \"\\0\"\n")
  list(JOIN sources "" text)
  file(CONFIGURE OUTPUT ${object}.cpp CONTENT "${text}")
  add_custom_command(
    OUTPUT ${object}
    COMMAND ${CMAKE_CXX_COMPILER_LAUNCHER} ${SIDESTEP_WASM_COMPILER} ${SIDESTEP_WASM_FLAGS}
      ${given_OPTIONS} -I ${PROJECT_SOURCE_DIR} -I ${PROJECT_BINARY_DIR}/generated
      -MD -MF ${object}.d -MT ${object} -c ${object}.cpp -o ${object}
    DEPENDS ${object}.cpp
    DEPFILE ${object}.d
    VERBATIM)
endfunction()

# A unit of sim and the other arguments. All optimising is left to the linker, which first drops
# what no export reaches.
function(sidestep_wasm_bitcode object)
  file(GLOB_RECURSE sim CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/sim/*.cpp)
  sidestep_wasm_unit(${object} SOURCES ${sim} ${ARGN} OPTIONS -flto -Xclang -disable-llvm-passes)
endfunction()

# Links the other arguments, which are units, into a module. It exports the header's functions, and
# those for memory.
function(sidestep_wasm_module target module header)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
  file(READ ${header} text)
  string(REGEX MATCHALL "sidestep_[a-z_]+\\(" exports "sidestep_alloc( sidestep_free( ${text}")
  list(TRANSFORM exports REPLACE "(.*)\\(" "-Wl,--export=\\1")
  # The linker weighs functions before it has simplified them, and at its usual threshold prediction
  # is a tenth slower. Notices nest, so the stack is larger than usual; being first, it cannot
  # overflow into data.
  add_custom_command(
    OUTPUT ${module}
    COMMAND ${SIDESTEP_WASM_COMPILER} ${SIDESTEP_WASM_FLAGS} -flto -mexec-model=reactor ${ARGN}
      ${exports} -Wl,-mllvm,-inline-threshold=150
      -Wl,--strip-all,--compress-relocations,--stack-first,-z,stack-size=1048576 -o ${module}
    DEPENDS ${ARGN} ${header}
    VERBATIM)
  add_custom_target(${target} ALL DEPENDS ${module})
endfunction()

set(SIDESTEP_PREDICTOR_WASM ${CMAKE_CURRENT_BINARY_DIR}/wasm/predictor.wasm CACHE INTERNAL "")
sidestep_wasm_bitcode(${SIDESTEP_PREDICTOR_WASM}.o)
sidestep_wasm_module(predictor_wasm ${SIDESTEP_PREDICTOR_WASM} ${CMAKE_CURRENT_LIST_DIR}/predict.h
  ${SIDESTEP_PREDICTOR_WASM}.o)
