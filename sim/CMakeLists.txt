sidestep_library(sim)
include(predict/wasm.cmake)
