pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-core)

sidestep_library(server)
target_link_libraries(sidestep_server
  PUBLIC sidestep::protocol sidestep::config Boost::headers Threads::Threads spdlog::spdlog
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::sodium PkgConfig::prometheus)

add_subdirectory(cli)
