add_custom_target(fuzzers)

# Makes NAME_fuzzer from NAME_fuzzer.cpp, linked with the other arguments.
function(sidestep_fuzzer name)
  add_executable(${name}_fuzzer ${name}_fuzzer.cpp)
  sidestep_defaults(${name}_fuzzer)
  target_link_libraries(${name}_fuzzer PRIVATE ${ARGN})
  target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers ${name}_fuzzer)
endfunction()

sidestep_fuzzer(client sidestep::client)
sidestep_fuzzer(http_request sidestep::server)
sidestep_fuzzer(netcode sidestep::protocol)
sidestep_fuzzer(reliable sidestep::protocol)
sidestep_fuzzer(sidecar_reply sidestep::server)
