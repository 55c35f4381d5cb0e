sidestep_library(sim)
if(SIDESTEP_SERVER)
  include(predict/wasm.cmake)
endif()
