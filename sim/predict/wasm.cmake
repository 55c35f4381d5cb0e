# Builds sim as WebAssembly, whatever compiler and flags the rest of the build uses.
#   SIDESTEP_WEB             whether to build it, and all that hangs on it
#   SIDESTEP_PREDICTOR_WASM  the module's path, which the target predictor_wasm makes
find_program(SIDESTEP_WASM_COMPILER NAMES clang++-19 clang++ DOC "A clang that targets wasm32-wasi")
set(wasm_flags --target=wasm32-wasi -std=c++20 -Os -DNDEBUG -fno-exceptions -fno-rtti)

# Only a yes is remembered, so that installing the tools later is enough.
if(SIDESTEP_WASM_COMPILER AND NOT SIDESTEP_WASM_WORKS AND (SIDESTEP_WEB OR NOT DEFINED SIDESTEP_WEB))
  set(trial ${CMAKE_CURRENT_BINARY_DIR}/wasm_trial)
  file(WRITE ${trial}.cpp "#include <new>\nint main() { delete new int; }\n")
  execute_process(COMMAND ${SIDESTEP_WASM_COMPILER} ${wasm_flags} ${trial}.cpp -o ${trial}.wasm
    RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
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

option(SIDESTEP_WEB "Build the WebAssembly predictor and the play page" ${web_tools})
if(NOT SIDESTEP_WEB)
  unset(SIDESTEP_PREDICTOR_WASM CACHE)
  message(STATUS "SIDESTEP_WEB is off: the server will have no play page")
  return()
elseif(NOT web_tools)
  message(FATAL_ERROR "SIDESTEP_WEB needs Node, npm, and clang 19 with lld, wasi-libc and libc++ "
    "for wasm32. `./dev setup` installs them; -DSIDESTEP_WEB=OFF builds a server with no play page.")
endif()

# One unit for each folder, as in the native build. A link to the sources makes the commands and
# paths the same in every preset and checkout, so ccache compiles each unit once for them all.
set(wasm_dir ${CMAKE_CURRENT_BINARY_DIR}/wasm)
file(MAKE_DIRECTORY ${wasm_dir})
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${wasm_dir}/sim SYMBOLIC)
file(GLOB_RECURSE sim_files CONFIGURE_DEPENDS *.cpp *.hpp *.h)
get_target_property(sources sidestep_sim SOURCES)
foreach(source ${sources})
  cmake_path(GET source PARENT_PATH folder)
  string(MAKE_C_IDENTIFIER "sim/${folder}" unit)
  list(APPEND units ${unit})
  string(APPEND ${unit}_text "#include \"sim/${source}\"\n")
endforeach()
list(REMOVE_DUPLICATES units)
foreach(unit ${units})
  set(stem ${wasm_dir}/${unit})
  file(CONFIGURE OUTPUT ${stem}.cpp CONTENT "${${unit}_text}")
  add_custom_command(
    OUTPUT ${stem}.o
    COMMAND $<$<BOOL:${CCACHE}>:${CCACHE}> ${SIDESTEP_WASM_COMPILER} ${wasm_flags} -I .
      -c ${unit}.cpp -o ${unit}.o
    DEPENDS ${stem}.cpp ${sim_files}
    WORKING_DIRECTORY ${wasm_dir}
    COMMENT "Building ${unit} as WebAssembly"
    COMMAND_EXPAND_LISTS VERBATIM)
  list(APPEND objects ${stem}.o)
endforeach()

# It exports the functions that the header declares.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/predict.h)
file(READ ${CMAKE_CURRENT_LIST_DIR}/predict.h header)
string(REGEX MATCHALL "sidestep_[a-z_]+\\(" exports "${header}")
list(TRANSFORM exports REPLACE "(.*)\\(" "-Wl,--export=\\1")

set(SIDESTEP_PREDICTOR_WASM ${wasm_dir}/predictor.wasm CACHE INTERNAL "")
# Notices nest, so the stack is larger than usual; being first, it cannot overflow into data.
add_custom_command(
  OUTPUT ${SIDESTEP_PREDICTOR_WASM}
  COMMAND ${SIDESTEP_WASM_COMPILER} ${wasm_flags} -mexec-model=reactor ${objects} ${exports}
    -Wl,--strip-all,--stack-first,-z,stack-size=1048576 -o ${SIDESTEP_PREDICTOR_WASM}
  DEPENDS ${objects}
  VERBATIM)
add_custom_target(predictor_wasm ALL DEPENDS ${SIDESTEP_PREDICTOR_WASM})
