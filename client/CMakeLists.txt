sidestep_library(client COLD "report|requirement|find_max|server_watch|lobby|transfer")
# The two that are only headers are not needed once it is installed.
target_link_libraries(sidestep_client
  PUBLIC sidestep::protocol
  PRIVATE Threads::Threads fmt::fmt PkgConfig::curl PkgConfig::sodium
    $<BUILD_INTERFACE:Boost::headers> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
if(TARGET sidestep_script)
  target_link_libraries(sidestep_client PRIVATE sidestep::script)
else()
  file(GLOB needing_lua core/scripts/*.cpp)
  set_source_files_properties(${needing_lua} PROPERTIES HEADER_FILE_ONLY ON)
  target_sources(sidestep_client PRIVATE core/without_lua.cc)
endif()

if(SIDESTEP_SERVER AND SIDESTEP_WEB)
  add_subdirectory(web)
endif()
