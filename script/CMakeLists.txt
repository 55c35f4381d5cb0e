include(runtime/lua.cmake)
if(NOT TARGET sidestep_lua)
  return()
endif()

sidestep_library(script HOT COLD "^testing/")
target_link_libraries(sidestep_script PUBLIC sidestep::sim PRIVATE sidestep_lua)
# Or a processor that can fuse a product with a sum would give scripts other numbers.
target_compile_options(sidestep_script PRIVATE -ffp-contract=off)
