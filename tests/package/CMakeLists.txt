# So that the linter sees them, and a break shows when the tests are built.
add_library(released_calls OBJECT consumer/sim_calls.cpp consumer/client_calls.cpp
  ${PROJECT_SOURCE_DIR}/docs/examples/walker.cpp)
sidestep_defaults(released_calls)
sidestep_batch(released_calls)
target_compile_options(released_calls PRIVATE -O0)
target_link_libraries(released_calls PRIVATE sidestep::client)

# A sanitizer's libraries would need its flags in every project that links them.
if(CMAKE_BUILD_TYPE STREQUAL Release)
  add_test(NAME package COMMAND ${SYSTEM_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/package_test.py)
  set_tests_properties(package PROPERTIES LABELS e2e TIMEOUT 1200 COST 100 ENVIRONMENT
    "TEST_BUILD=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/e2e/operations")
endif()
