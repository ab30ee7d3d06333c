cmake_minimum_required(VERSION 3.22)
project(bitstep VERSION 1.0.0 LANGUAGES C CXX
        DESCRIPTION "A headless deterministic simulation server")

option(BITSTEP_SERVER "Build the protocol, the server and the bitstep program" ON)
option(BITSTEP_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(BITSTEP_BENCHMARKS "Build the benchmarks" OFF)
option(BITSTEP_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

include(cmake/Targets.cmake)

add_subdirectory(sim)
add_subdirectory(games)
add_subdirectory(replays)
if(BITSTEP_SERVER)
    add_subdirectory(protocol)
    add_subdirectory(server)
endif()
if(BITSTEP_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
if(BITSTEP_BENCHMARKS)
    add_subdirectory(tests/bench)
endif()
