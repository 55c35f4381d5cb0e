find_package(OpenSSL REQUIRED)
find_package(wslay REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

# Those in proto/ are the wire's, which every client needs.
file(GLOB protos CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} proto/*.proto journal/*.proto)
foreach(proto ${protos})
  cmake_path(GET proto STEM stem)
  cmake_path(GET proto PARENT_PATH folder)
  set(generated ${PROJECT_BINARY_DIR}/generated/protocol/${folder})
  file(MAKE_DIRECTORY ${generated})
  add_custom_command(
    OUTPUT ${generated}/${stem}.pb.cc ${generated}/${stem}.pb.h
    COMMAND protobuf::protoc -I ${folder} --cpp_out=lite:${generated} ${proto}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    DEPENDS ${proto}
    VERBATIM)
  list(APPEND message_sources ${generated}/${stem}.pb.cc)
endforeach()
add_custom_target(protocol_messages DEPENDS ${message_sources})
list(FILTER message_sources EXCLUDE REGEX "/world\\.pb\\.cc$") # Only the tests use its classes.

sidestep_library(protocol HOT)
add_dependencies(sidestep_protocol protocol_messages protocol_schema)
target_sources(sidestep_protocol PRIVATE ${message_sources})
# Most of their work is in libprotobuf, and no snapshot goes through them.
sidestep_unit(sidestep_protocol messages "-w;$<$<CONFIG:Release>:-O1>" ${message_sources})
target_include_directories(sidestep_protocol SYSTEM
  PUBLIC $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/generated>)
target_link_libraries(sidestep_protocol
  PUBLIC sidestep::sim protobuf::libprotobuf-lite
  PRIVATE PkgConfig::curl PkgConfig::sodium PkgConfig::zstd ZLIB::ZLIB OpenSSL::Crypto wslay)
