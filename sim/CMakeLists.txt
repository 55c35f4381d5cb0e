sidestep_library(sim)
