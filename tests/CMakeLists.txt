find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

# Assertions take three times the memory and time that other code does, and tests change often.
math(EXPR SIDESTEP_UNIT_KB "(${SIDESTEP_UNIT_KB} + 5) / 6")

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
sidestep_defaults(test_support)
sidestep_batch(test_support)
target_link_libraries(test_support PUBLIC GTest::gmock rapidcheck nlohmann_json::nlohmann_json)
set_source_files_properties(support/paths.cpp PROPERTIES COMPILE_DEFINITIONS
  "SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";BINARY_DIR=\"${PROJECT_BINARY_DIR}\";OUTSIDE_DIR=\"${SIDESTEP_OUTSIDE_DATA}\";PREDICTOR_WASM=\"${SIDESTEP_PREDICTOR_WASM}\"")

# Makes FOLDER_tests from every source under FOLDER, linked with the other arguments.
function(sidestep_tests folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(NOT SIDESTEP_THREADLESS_TESTS)
    list(FILTER sources EXCLUDE REGEX
      "/tests/server/(journal|predict|rooms|scripts|simulation|store|visibility|worlds)/")
  endif()
  if(NOT sources)
    return()
  endif()
  add_executable(${folder}_tests ${sources})
  sidestep_defaults(${folder}_tests)
  target_link_libraries(${folder}_tests PRIVATE test_support GTest::gmock_main ${ARGN})
  sidestep_batch(${folder}_tests)
  # Assertions compile three times faster without optimisation.
  target_compile_options(${folder}_tests PRIVATE -O0)
  gtest_discover_tests(${folder}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
    NO_PRETTY_VALUES TEST_FILTER -*/PostgreSQL PROPERTIES LABELS ${folder})
endfunction()

option(SIDESTEP_THREADLESS_TESTS "Build the folders of tests that start no thread" ON)
if(SIDESTEP_THREADLESS_TESTS)
  sidestep_tests(sim sidestep::sim)
  sidestep_tests(protocol sidestep::protocol PkgConfig::sodium)
  set(world_messages ${PROJECT_BINARY_DIR}/generated/protocol/proto/world.pb.cc)
  target_sources(protocol_tests PRIVATE ${world_messages})
  sidestep_unit(protocol_tests messages -w ${world_messages})
  sidestep_tests(script sidestep::script sidestep_lua)
  sidestep_tests(config sidestep::config)
endif()
sidestep_tests(client sidestep::client)
sidestep_tests(server sidestep::server sidestep::client sidestep_lua PkgConfig::sodium)
# These share one run of the program, and so one database server.
add_test(NAME server.postgresql COMMAND server_tests --gtest_filter=*/PostgreSQL)
set_tests_properties(server.postgresql PROPERTIES LABELS server)
sidestep_tests(e2e sidestep::server sidestep::client)
if(TARGET e2e_tests)
  add_dependencies(e2e_tests sidestep)
endif()
target_sources(e2e_tests PRIVATE sim/predict/duet.cpp)
if(SIDESTEP_WEB)
  add_dependencies(e2e_tests predictor_wasm)
endif()
add_subdirectory(e2e/operations)
add_subdirectory(e2e/python_client)
add_subdirectory(package)
add_subdirectory(promises)
if(SIDESTEP_WEB)
  add_subdirectory(${PROJECT_SOURCE_DIR}/client/web/test web)
endif()

add_executable(embedding_example ${PROJECT_SOURCE_DIR}/docs/examples/embedding.cpp)
sidestep_defaults(embedding_example)
target_link_libraries(embedding_example PRIVATE sidestep::sim)
add_test(NAME docs.embedding_example COMMAND embedding_example)
set_tests_properties(docs.embedding_example PROPERTIES PASS_REGULAR_EXPRESSION
  "^the hero has the key\nthe gate opens\nthe hero is on tile 6,1\n$")

add_subdirectory(${PROJECT_SOURCE_DIR}/docs/examples/states states_example)

add_subdirectory(bench)

if(SIDESTEP_FUZZERS)
  add_subdirectory(fuzz)
endif()
