file(GLOB scripts CONFIGURE_DEPENDS *.test.ts)
foreach(script ${scripts})
  get_filename_component(name ${script} NAME_WE)
  add_test(NAME web.${name} COMMAND ${SIDESTEP_NODE} --import tsx ${script}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(web.${name} PROPERTIES LABELS web
    ENVIRONMENT "TEST_PROGRAM=$<TARGET_FILE:sidestep>")
endforeach()
