sidestep_library(client)
target_link_libraries(sidestep_client
  PUBLIC sidestep::protocol nlohmann_json::nlohmann_json
  PRIVATE Boost::headers Threads::Threads fmt::fmt PkgConfig::sodium)

if(SIDESTEP_WEB)
  add_subdirectory(web)
endif()
