# The C++ build: the plain one skips destructors when a script fails.
pkg_check_modules(lua REQUIRED IMPORTED_TARGET GLOBAL lua5.4-c++)

sidestep_library(script HOT COLD "^testing/")
target_link_libraries(sidestep_script PUBLIC sidestep::sim PRIVATE PkgConfig::lua)
