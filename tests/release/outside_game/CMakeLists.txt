cmake_minimum_required(VERSION 3.22)
project(race LANGUAGES C CXX)

if(BITSTEP_REPOSITORY)
    include(FetchContent)
    FetchContent_Declare(bitstep GIT_REPOSITORY ${BITSTEP_REPOSITORY} GIT_TAG ${BITSTEP_TAG})
    FetchContent_MakeAvailable(bitstep)
else()
    find_package(bitstep 1.0 REQUIRED)
endif()

add_executable(race race.cpp)
target_link_libraries(race PRIVATE bitstep::cli)
