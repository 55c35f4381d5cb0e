find_package(benchmark REQUIRED)

foreach(bench movement_bench paths_bench)
  add_executable(${bench} ${bench}.cpp)
  sidestep_defaults(${bench})
  target_link_libraries(${bench} PRIVATE sidestep::sim benchmark::benchmark_main)
endforeach()

# Checks that no bot is dropped and that each abuse is counted. It judges no speed.
add_test(NAME bench.hostile_clients_harm_no_player
  COMMAND ${SYSTEM_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/arena.py --program $<TARGET_FILE:sidestep>
    --hostile --count 20 --seconds 2)

add_executable(map_bench map_bench.cpp ../config/maps/map_writer.cpp)
sidestep_defaults(map_bench)
target_link_libraries(map_bench PRIVATE sidestep::config test_support benchmark::benchmark)

add_executable(script_bench script_bench.cpp)
sidestep_defaults(script_bench)
target_link_libraries(script_bench PRIVATE sidestep::server benchmark::benchmark_main)

add_executable(predict_bench predict_bench.cpp)
sidestep_defaults(predict_bench)
target_link_libraries(predict_bench PRIVATE sidestep::sim benchmark::benchmark_main)
