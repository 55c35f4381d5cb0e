find_package(benchmark REQUIRED)

add_executable(movement_bench movement_bench.cpp)
sidestep_defaults(movement_bench)
target_link_libraries(movement_bench PRIVATE sidestep::sim benchmark::benchmark_main)
