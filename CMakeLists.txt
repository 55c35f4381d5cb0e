cmake_minimum_required(VERSION 3.25)
project(Sidestep VERSION 1.0.0 LANGUAGES CXX
  DESCRIPTION "An authoritative server for 2D and 2.5D multiplayer games")

option(SIDESTEP_SERVER "Build the program, and not only libraries" ${PROJECT_IS_TOP_LEVEL})
option(SIDESTEP_CLIENT "Build sidestep::client; the program needs it" ON)
option(SIDESTEP_CORE "Build the client core as a shared library, for other languages" OFF)
option(SIDESTEP_TESTS "Build the tests and benchmarks" OFF)
option(SIDESTEP_FUZZERS "Build the libFuzzer targets (needs clang and SIDESTEP_TESTS)" OFF)
option(SIDESTEP_WHOLE_TARGETS "Compile each target as one unit: quicker from cold" OFF)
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

# Compiles each folder of the target, or all of it, as one unit, so that headers are parsed less
# often. Names must therefore be unique within a target, even in unnamed namespaces.
function(sidestep_batch target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source ${sources})
    cmake_path(ABSOLUTE_PATH source)
    file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${source})
    cmake_path(GET path PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER ${folder} group)
    if(SIDESTEP_WHOLE_TARGETS)
      set(group whole)
    endif()
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# Makes sidestep::NAME from every source under the current folder, apart from cli/ and web/.
function(sidestep_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  list(FILTER sources EXCLUDE REGEX "^(cli|web)/")
  add_library(sidestep_${name} STATIC ${sources})
  add_library(sidestep::${name} ALIAS sidestep_${name})
  set_target_properties(sidestep_${name} PROPERTIES EXPORT_NAME ${name})
  sidestep_defaults(sidestep_${name})
  sidestep_batch(sidestep_${name})
endfunction()

add_subdirectory(sim)
add_subdirectory(protocol/wire)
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
add_subdirectory(script)
add_subdirectory(config)
add_subdirectory(server)
if(PROJECT_IS_TOP_LEVEL)
  include(packages.cmake)
endif()

if(SIDESTEP_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
