find_package(CLI11 REQUIRED)
find_package(pugixml REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(sidestep_cli STATIC ${sources})
sidestep_defaults(sidestep_cli)
sidestep_batch(sidestep_cli COLD .)
target_compile_definitions(sidestep_cli PRIVATE SIDESTEP_VERSION="${PROJECT_VERSION}")
target_link_libraries(sidestep_cli PRIVATE
  sidestep::server sidestep::client CLI11::CLI11 nlohmann_json::nlohmann_json sidestep_lua
  pugixml::pugixml)

add_executable(sidestep)
sidestep_defaults(sidestep)
file(GLOB_RECURSE starter CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/config/starter/*)
sidestep_embed(sidestep sidestep::cli::starter_files ROOT ${PROJECT_SOURCE_DIR}/config/starter
  ${starter} ${PROJECT_SOURCE_DIR}/server/scripts/sidestep.lua
  ${PROJECT_SOURCE_DIR}/server/scripts/sidestep_tests.lua)
# The linker keeps the first copy of each template that it meets, so the best optimised come first.
target_link_libraries(sidestep PRIVATE
  sidestep::sim sidestep::protocol sidestep::script sidestep::server sidestep::config
  sidestep::client sidestep_cli)
