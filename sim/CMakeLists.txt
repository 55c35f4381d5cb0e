sidestep_library(sim HOT)
if(SIDESTEP_SERVER)
  include(predict/wasm.cmake)
endif()
