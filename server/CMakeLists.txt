pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-core)
pkg_check_modules(sqlite REQUIRED IMPORTED_TARGET sqlite3)
pkg_check_modules(postgres REQUIRED IMPORTED_TARGET libpq)
pkg_check_modules(cjose REQUIRED IMPORTED_TARGET cjose)
pkg_check_modules(uring REQUIRED IMPORTED_TARGET GLOBAL liburing)

sidestep_library(server)
target_link_libraries(sidestep_server
  PUBLIC sidestep::script sidestep::protocol sidestep::config Boost::headers Threads::Threads
    spdlog::spdlog
  PRIVATE sidestep::client nlohmann_json::nlohmann_json PkgConfig::sodium PkgConfig::prometheus
    PkgConfig::sqlite PkgConfig::postgres PkgConfig::cjose PkgConfig::uring)

# A library of its own, so that the server is compiled while the page is still being made.
add_library(sidestep_page STATIC)
sidestep_defaults(sidestep_page)
target_link_libraries(sidestep_server INTERFACE sidestep_page)
if(SIDESTEP_WEB)
  get_target_property(page web_page SIDESTEP_FILES)
  add_dependencies(sidestep_page web_page)
endif()
sidestep_embed(sidestep_page sidestep::server::page_files ${page})

add_subdirectory(cli)
