file(GLOB protos CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/protocol/proto/*.proto)
add_test(NAME python_client.generate
  COMMAND protobuf::protoc -I ${PROJECT_SOURCE_DIR}/protocol/proto --python_out=. ${protos})
set_tests_properties(python_client.generate PROPERTIES LABELS e2e FIXTURES_SETUP python_messages)

string(JOIN : modules ${CMAKE_CURRENT_BINARY_DIR} ${PROJECT_SOURCE_DIR}/docs/examples
  ${PROJECT_SOURCE_DIR}/tests/e2e/operations)
add_test(NAME python_client.protocol_test
  COMMAND ${SYSTEM_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/protocol_test.py)
set_tests_properties(python_client.protocol_test PROPERTIES LABELS e2e
  FIXTURES_REQUIRED python_messages
  ENVIRONMENT "TEST_PROGRAM=$<TARGET_FILE:sidestep>;PYTHONPATH=${modules}")
