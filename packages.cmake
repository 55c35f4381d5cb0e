# What `cmake --install` installs, and the two Debian packages that CPack makes of it.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# docs/embedding.md and docs/client.md describe these.
set(public_headers
  client/client.hpp
  client/core/sidestep_core.h
  protocol/netcode/client.hpp
  sim/characters/appearance.hpp
  sim/characters/controls.hpp
  sim/characters/settings.hpp
  sim/characters/tick.hpp
  sim/core/value.hpp
  sim/game/game.hpp
  sim/game/game_fields.hpp
  sim/game/ready_made.hpp
  sim/players/steer.hpp
  sim/predict/predict.h
  sim/queries/queries.hpp
  sim/sectors/room/coordinates.hpp
  sim/world/behaviour.hpp
  sim/world/world.hpp
  sim/world/world_state.hpp)
set(include_folder ${CMAKE_INSTALL_INCLUDEDIR}/sidestep)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/sidestep)

# Of the other headers, only those that these need are installed.
set(waiting ${public_headers})
while(waiting)
  list(POP_FRONT waiting header)
  if(header IN_LIST installed OR header MATCHES "\\.pb\\.h$")
    continue()
  endif()
  list(APPEND installed ${header})
  cmake_path(GET header PARENT_PATH folder)
  install(FILES ${header} DESTINATION ${include_folder}/${folder} COMPONENT dev)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
  file(STRINGS ${header} includes REGEX "^#include \"")
  list(TRANSFORM includes REPLACE "^#include \"([^\"]*)\".*" "\\1")
  list(APPEND waiting ${includes})
endwhile()
install(DIRECTORY ${PROJECT_BINARY_DIR}/generated/protocol/proto
  DESTINATION ${include_folder}/protocol COMPONENT dev FILES_MATCHING PATTERN *.pb.h
  PATTERN world.pb.h EXCLUDE)

install(TARGETS sidestep_sim EXPORT sim-targets COMPONENT dev INCLUDES DESTINATION ${include_folder})
install(TARGETS sidestep_protocol sidestep_lua sidestep_script sidestep_client EXPORT client-targets
  COMPONENT dev)
foreach(targets sim-targets client-targets)
  install(EXPORT ${targets} NAMESPACE sidestep:: DESTINATION ${package_folder} COMPONENT dev)
endforeach()
write_basic_package_version_file(sidestep-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES sidestep-config.cmake ${PROJECT_BINARY_DIR}/sidestep-config-version.cmake
  DESTINATION ${package_folder} COMPONENT dev)
function(install_licences package component)
  set(place DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/${package} COMPONENT ${component})
  install(FILES LICENSE RENAME copyright ${place})
  install(FILES ${PROJECT_BINARY_DIR}/lua-copyright ${place})
endfunction()
install_licences(libsidestep-dev dev)

install(TARGETS sidestep COMPONENT program)
install(DIRECTORY protocol/proto DESTINATION ${CMAKE_INSTALL_DATADIR}/sidestep COMPONENT program)
install(FILES server/scripts/sidestep.lua server/scripts/sidestep_bots.lua
  server/scripts/sidestep_tests.lua
  DESTINATION ${CMAKE_INSTALL_DATADIR}/sidestep COMPONENT program)
install_licences(sidestep program)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Sidestep project")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME sidestep)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PROGRAM_DESCRIPTION "The server, with its play page, bots and tools.")
set(CPACK_DEBIAN_DEV_PACKAGE_NAME libsidestep-dev)
set(CPACK_DEBIAN_DEV_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_DEV_PACKAGE_DEPENDS
  "libcurl4-openssl-dev | libcurl-dev, libfmt-dev, libprotobuf-dev, libsodium-dev, \
libssl-dev, libwslay-dev, libzstd-dev, pkg-config, zlib1g-dev")
set(CPACK_DEBIAN_DEV_DESCRIPTION "The simulation and the client, as C++ libraries.")
include(CPack)
