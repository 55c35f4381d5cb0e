sidestep_library(client)
target_link_libraries(sidestep_client
  PUBLIC sidestep::protocol
  PRIVATE Boost::headers Threads::Threads fmt::fmt nlohmann_json::nlohmann_json PkgConfig::sodium)

if(SIDESTEP_WEB)
  add_subdirectory(web)
endif()
