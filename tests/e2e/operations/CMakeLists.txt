# Debian's own, which has the packages that `dev` installs.
find_program(SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)

file(GLOB scripts CONFIGURE_DEPENDS *_test.py)
foreach(script ${scripts})
  get_filename_component(name ${script} NAME_WE)
  add_test(NAME operations.${name} COMMAND ${SYSTEM_PYTHON} -B ${script})
  set_tests_properties(operations.${name} PROPERTIES LABELS e2e SKIP_RETURN_CODE 77 ENVIRONMENT
    "TEST_PROGRAM=$<TARGET_FILE:sidestep>;TEST_OUTSIDE_DATA=${SIDESTEP_OUTSIDE_DATA}")
  set_property(TEST operations.${name} APPEND PROPERTY ENVIRONMENT
    TEST_HAS_PAGE=$<BOOL:${SIDESTEP_WEB}>)
endforeach()
