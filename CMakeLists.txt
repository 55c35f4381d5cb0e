cmake_minimum_required(VERSION 3.25)
project(Sidestep VERSION 1.0.0 LANGUAGES CXX
  DESCRIPTION "An authoritative server for 2D and 2.5D multiplayer games")

option(SIDESTEP_SERVER "Build the program, and not only libraries" ${PROJECT_IS_TOP_LEVEL})
option(SIDESTEP_CLIENT "Build sidestep::client; the program needs it" ON)
option(SIDESTEP_CORE "Build the client core as a shared library, for other languages" OFF)
option(SIDESTEP_TESTS "Build the tests and benchmarks" OFF)
option(SIDESTEP_FUZZERS "Build the libFuzzer targets (needs clang and SIDESTEP_TESTS)" OFF)
set(SIDESTEP_UNIT_KB 600 CACHE STRING "How much source is compiled at a time; 1 means each folder")
set(SIDESTEP_OUTSIDE_DATA "" CACHE PATH "Test data from other projects; tests skip without it")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Inside another project, these are for that project to choose.
if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  find_program(CCACHE ccache)
  if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    # The base directory lets several checkouts share one cache.
    set(CMAKE_CXX_COMPILER_LAUNCHER
      env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1 ${CCACHE})
  endif()
  find_program(MOLD mold)
  if(MOLD AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
    add_link_options(-fuse-ld=mold)
  endif()
  # So that many cores do not run out of memory.
  cmake_host_system_information(RESULT memory_mb QUERY TOTAL_PHYSICAL_MEMORY)
  math(EXPR most_compilers "1 + ${memory_mb} / 2600")
  set_property(GLOBAL APPEND PROPERTY JOB_POOLS compilers=${most_compilers})
  set(CMAKE_JOB_POOL_COMPILE compilers)
endif()

# Our warnings and include root. Members left out of a designated initialiser take their defaults.
function(sidestep_defaults target)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
    -Wno-missing-field-initializers)
  # clang 19 reports a deprecated call inside libstdc++ 12's own stable_sort.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
endfunction()

# Compiles the other arguments, which are sources of the target, as one unit with these options.
function(sidestep_unit target name options)
  set_source_files_properties(${ARGN} PROPERTIES UNITY_GROUP ${name})
  set_source_files_properties(
    ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir/Unity/unity_${name}_cxx.cxx
    PROPERTIES COMPILE_OPTIONS "${options}")
endfunction()

# Compiles the target as one unit, or a few of like size that are each of whole folders, since most
# of a small unit's time goes on headers and templates. Names must therefore be unique within a
# target, even in unnamed namespaces. Sources that match `COLD PATTERN` run only at the start or for
# an operator, so they get a unit of their own, which is optimised less.
function(sidestep_batch target)
  cmake_parse_arguments(PARSE_ARGV 1 given "" COLD "")
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  if(given_COLD)
    set(cold ${sources})
    list(FILTER cold INCLUDE REGEX ${given_COLD})
    list(FILTER sources EXCLUDE REGEX ${given_COLD})
    sidestep_unit(${target} cold $<$<CONFIG:Release>:-Og> ${cold})
  endif()
  set(total 1)
  foreach(source ${sources})
    cmake_path(ABSOLUTE_PATH source)
    file(SIZE ${source} bytes)
    list(APPEND starts ${total})
    math(EXPR total "${total} + ${bytes}")
  endforeach()
  math(EXPR units "1 + ${total} / (${SIDESTEP_UNIT_KB} * 1024)")
  foreach(source start IN ZIP_LISTS sources starts)
    cmake_path(GET source PARENT_PATH folder)
    if(NOT DEFINED unit OR NOT folder STREQUAL last_folder)
      math(EXPR unit "${start} * ${units} / ${total}")
    endif()
    set(last_folder "${folder}")
    # A unit is named for its first source, so that it keeps its name, and its place in a cache.
    if(NOT unit EQUAL "${named_unit}")
      set(named_unit ${unit})
      string(REPLACE ${CMAKE_CURRENT_SOURCE_DIR}/ "" name ${source})
      string(MAKE_C_IDENTIFIER ${name} name)
    endif()
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${name})
  endforeach()
endfunction()

# Makes sidestep::NAME from every source under the current folder, apart from cli/ and web/. HOT says
# that its own loops set the speed, and not system calls. The rest is for sidestep_batch.
function(sidestep_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  list(FILTER sources EXCLUDE REGEX "^(cli|web)/")
  add_library(sidestep_${name} STATIC ${sources})
  add_library(sidestep::${name} ALIAS sidestep_${name})
  set_target_properties(sidestep_${name} PROPERTIES EXPORT_NAME ${name})
  sidestep_defaults(sidestep_${name})
  sidestep_batch(sidestep_${name} ${ARGN})
  if(NOT CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    return()
  endif()
  # Left to itself, g++ collects garbage several times in each unit's first two gigabytes.
  set(options --param=ggc-min-heapsize=2000000)
  # These passes take a seventh of g++'s time. Run the benchmarks before adding one.
  list(APPEND options -fno-gcse -fno-rerun-cse-after-loop -fno-ipa-icf -fno-tree-slp-vectorize)
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    list(APPEND options -fno-schedule-insns2) # The processor reorders instructions itself.
  endif()
  if(HOT IN_LIST ARGN)
    # Otherwise a large unit uses up its allowance for inlining, and moves cost 4% more.
    list(APPEND options --param=inline-unit-growth=200)
  else()
    list(APPEND options -fno-expensive-optimizations -fno-thread-jumps -fno-tree-vrp -fno-tree-pta
      -fno-tree-pre -fno-tree-vectorize -fno-ipa-modref -fno-ipa-cp -fno-devirtualize-speculatively)
  endif()
  target_compile_options(sidestep_${name} PRIVATE ${options})
endfunction()

add_subdirectory(sim)
add_subdirectory(protocol/wire)
if(SIDESTEP_CLIENT OR SIDESTEP_SERVER OR SIDESTEP_CORE)
  add_subdirectory(script)
endif()
add_subdirectory(client/core)
if(NOT SIDESTEP_CLIENT AND NOT SIDESTEP_SERVER)
  return()
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(Protobuf REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Boost 1.81 CONFIG REQUIRED)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET GLOBAL libsodium)
pkg_check_modules(curl REQUIRED IMPORTED_TARGET GLOBAL libcurl)
add_subdirectory(protocol)
add_subdirectory(client)
if(NOT SIDESTEP_SERVER)
  return()
endif()

find_package(spdlog REQUIRED)
add_subdirectory(config)
add_subdirectory(server)
if(PROJECT_IS_TOP_LEVEL)
  include(packages.cmake)
endif()

if(SIDESTEP_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
