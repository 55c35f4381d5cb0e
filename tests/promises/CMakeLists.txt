file(GLOB scripts CONFIGURE_DEPENDS *_test.py)
foreach(script ${scripts})
  get_filename_component(name ${script} NAME_WE)
  add_test(NAME promises.${name} COMMAND ${SYSTEM_PYTHON} -B ${script})
  set_tests_properties(promises.${name} PROPERTIES LABELS e2e ENVIRONMENT
    "TEST_PROGRAM=$<TARGET_FILE:sidestep>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/e2e/operations")
endforeach()
