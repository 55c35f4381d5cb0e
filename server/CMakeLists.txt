pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-core)
# The C++ build: the plain one skips destructors when a script fails.
pkg_check_modules(lua REQUIRED IMPORTED_TARGET GLOBAL lua5.4-c++)
pkg_check_modules(curl REQUIRED IMPORTED_TARGET libcurl)

sidestep_library(server)
target_link_libraries(sidestep_server
  PUBLIC sidestep::protocol sidestep::config Boost::headers Threads::Threads spdlog::spdlog
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::sodium PkgConfig::prometheus PkgConfig::lua
    PkgConfig::curl)

add_subdirectory(cli)
