find_package(pugixml REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(toml REQUIRED IMPORTED_TARGET tomlplusplus)
find_library(UTF8PROC NAMES libutf8proc.a utf8proc REQUIRED)

include(files/embed.cmake)

sidestep_library(config HOT COLD "^(data|maps/report|scenario|settings)/")
file(GLOB_RECURSE worlds CONFIGURE_DEPENDS worlds/*)
sidestep_embed(sidestep_config sidestep::config::builtin_files
  ROOT ${CMAKE_CURRENT_SOURCE_DIR}/worlds ${worlds})
target_link_libraries(sidestep_config
  PUBLIC sidestep::sim fmt::fmt
  PRIVATE sidestep::protocol pugixml::pugixml ZLIB::ZLIB PkgConfig::zstd PkgConfig::toml
    ${UTF8PROC})
