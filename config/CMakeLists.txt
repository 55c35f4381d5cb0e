find_package(pugixml REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(toml REQUIRED IMPORTED_TARGET tomlplusplus)

sidestep_library(config)
target_link_libraries(sidestep_config
  PUBLIC sidestep::sim fmt::fmt
  PRIVATE nlohmann_json::nlohmann_json pugixml::pugixml ZLIB::ZLIB PkgConfig::zstd PkgConfig::toml)
