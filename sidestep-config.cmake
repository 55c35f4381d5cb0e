# Read by find_package(Sidestep), once installed. With `COMPONENTS sim` it needs no other package.
include(CMakeFindDependencyMacro)

include(${CMAKE_CURRENT_LIST_DIR}/sim-targets.cmake)
if(NOT "${${CMAKE_FIND_PACKAGE_NAME}_FIND_COMPONENTS}" STREQUAL "sim")
  find_dependency(Threads)
  find_dependency(Protobuf)
  find_dependency(ZLIB)
  find_dependency(OpenSSL)
  find_dependency(wslay)
  find_dependency(fmt)
  find_dependency(PkgConfig)
  pkg_check_modules(sodium REQUIRED QUIET IMPORTED_TARGET libsodium)
  pkg_check_modules(zstd REQUIRED QUIET IMPORTED_TARGET libzstd)
  include(${CMAKE_CURRENT_LIST_DIR}/client-targets.cmake)
endif()

foreach(sidestep_component IN LISTS ${CMAKE_FIND_PACKAGE_NAME}_FIND_COMPONENTS)
  if(NOT sidestep_component MATCHES "^(sim|client)$")
    set(${CMAKE_FIND_PACKAGE_NAME}_FOUND OFF)
    set(${CMAKE_FIND_PACKAGE_NAME}_NOT_FOUND_MESSAGE
      "It has no component '${sidestep_component}'; there are sim and client.")
  endif()
endforeach()
