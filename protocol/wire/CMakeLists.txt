# The target protocol_schema makes generated/protocol/proto/schema.hpp. It needs no protoc, so the
# client core builds with a compiler alone.
file(GLOB protos CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/protocol/proto/*.proto)
set(schema ${PROJECT_BINARY_DIR}/generated/protocol/proto/schema.hpp)
add_custom_command(
  OUTPUT ${schema}
  COMMAND ${CMAKE_COMMAND} "-DPROTOS=${protos}" -DOUTPUT=${schema} -P schema.cmake
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  DEPENDS ${protos} schema.cmake
  VERBATIM)
add_custom_target(protocol_schema DEPENDS ${schema})
