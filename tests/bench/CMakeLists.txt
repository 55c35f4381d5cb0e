find_package(benchmark REQUIRED)

# Makes NAME_bench from NAME_bench.cpp, linked with the other arguments.
function(sidestep_bench name)
  add_executable(${name}_bench ${name}_bench.cpp)
  sidestep_defaults(${name}_bench)
  target_link_libraries(${name}_bench PRIVATE ${ARGN})
  if(NOT CMAKE_BUILD_TYPE STREQUAL Release)
    set_target_properties(${name}_bench PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endfunction()

sidestep_bench(floor sidestep::server PkgConfig::uring)
target_sources(floor_bench PRIVATE udp_floor.cpp websocket_floor.cpp)
sidestep_bench(map sidestep::config test_support benchmark::benchmark)
target_sources(map_bench PRIVATE ../config/maps/map_writer.cpp)
sidestep_bench(movement sidestep::sim benchmark::benchmark_main)
find_library(CHIPMUNK chipmunk)
find_library(BOX2D box2d)
if(CHIPMUNK AND BOX2D)
  target_sources(movement_bench PRIVATE physics_peers.cpp)
  target_link_libraries(movement_bench PRIVATE ${CHIPMUNK} ${BOX2D})
endif()
sidestep_bench(paths sidestep::sim benchmark::benchmark_main)
sidestep_bench(predict sidestep::sim benchmark::benchmark_main)
sidestep_bench(script sidestep::server benchmark::benchmark_main)
sidestep_bench(sectors sidestep::config test_support benchmark::benchmark_main)
sidestep_bench(snapshot sidestep::server sidestep::client test_support benchmark::benchmark_main)
target_sources(snapshot_bench PRIVATE large_room.cpp wanderers.cpp)
sidestep_batch(snapshot_bench)

# For the browser's benchmark, and its tests.
if(SIDESTEP_WEB)
  add_executable(record_play record_play.cpp ../server/predict/flat_player.cpp ../server/rig.cpp
    ../server/fake_threads.cpp)
  sidestep_defaults(record_play)
  target_link_libraries(record_play PRIVATE sidestep::server sidestep::client test_support)
  target_compile_options(record_play PRIVATE -O0)
  set_target_properties(record_play PROPERTIES UNITY_BUILD ON)
endif()

# Checks that no bot is dropped and that each abuse is counted. It judges no speed.
add_test(NAME bench.hostile_clients_harm_no_player
  COMMAND ${SYSTEM_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/arena.py --program $<TARGET_FILE:sidestep>
    --hostile --count 20 --seconds 2)

# Checks that the benchmark runs the handlers that it is timing. It judges no speed.
if(CMAKE_BUILD_TYPE STREQUAL Release)
  add_test(NAME bench.scripts_hear_their_notices COMMAND script_bench --benchmark_min_time=0.01)
  set_tests_properties(bench.scripts_hear_their_notices
    PROPERTIES FAIL_REGULAR_EXPRESSION "ERROR OCCURRED")
endif()
