# Somebody else's project. It is built outside the checkout, with the manual's examples beside it.
cmake_minimum_required(VERSION 3.25)
project(Consumer LANGUAGES CXX)

if(FROM_GIT)
  include(FetchContent)
  FetchContent_Declare(Sidestep GIT_REPOSITORY ${FROM_GIT} GIT_TAG main)
  FetchContent_MakeAvailable(Sidestep)
else()
  find_package(Sidestep 1.0 REQUIRED COMPONENTS ${COMPONENTS})
endif()

add_executable(embedding embedding.cpp sim_calls.cpp)
target_link_libraries(embedding PRIVATE sidestep::sim)

if(TARGET sidestep::client)
  add_executable(walker walker.cpp client_calls.cpp)
  target_link_libraries(walker PRIVATE sidestep::client)
endif()
