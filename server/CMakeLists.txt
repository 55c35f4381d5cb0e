pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-core)

sidestep_library(server)
target_link_libraries(sidestep_server
  PUBLIC sidestep::script sidestep::protocol sidestep::config Boost::headers Threads::Threads
    spdlog::spdlog
  PRIVATE sidestep::client nlohmann_json::nlohmann_json PkgConfig::sodium PkgConfig::prometheus)

if(SIDESTEP_WEB)
  get_target_property(page web_page SIDESTEP_FILES)
  sidestep_embed(sidestep_server sidestep::server::page_files ${page})
  add_dependencies(sidestep_server_page_files web_page)
else()
  sidestep_embed(sidestep_server sidestep::server::page_files)
endif()

add_subdirectory(cli)
