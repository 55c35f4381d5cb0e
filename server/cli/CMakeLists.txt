find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(sidestep ${sources})
sidestep_defaults(sidestep)
sidestep_batch(sidestep COLD .)
file(GLOB starter CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/config/starter/*)
sidestep_embed(sidestep sidestep::cli::starter_files
  ${starter} ${PROJECT_SOURCE_DIR}/server/scripts/sidestep.lua)
target_compile_definitions(sidestep PRIVATE SIDESTEP_VERSION="${PROJECT_VERSION}")
target_link_libraries(sidestep PRIVATE
  sidestep::server sidestep::client CLI11::CLI11 nlohmann_json::nlohmann_json)
# Parsing flags is not worth the half minute that optimising CLI11 takes.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_UNITY_BUILD_INCLUSION ON)
