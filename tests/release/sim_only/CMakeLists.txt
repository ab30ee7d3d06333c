cmake_minimum_required(VERSION 3.22)
project(sim_only LANGUAGES CXX)

# Any search for one of the server's dependencies now fails.
foreach(package CLI11 fmt nlohmann_json OpenSSL pugixml spdlog Threads ZLIB zstd)
    set(CMAKE_DISABLE_FIND_PACKAGE_${package} ON)
endforeach()

if(BITSTEP_REPOSITORY)
    set(BITSTEP_SERVER OFF)
    include(FetchContent)
    FetchContent_Declare(bitstep GIT_REPOSITORY ${BITSTEP_REPOSITORY} GIT_TAG ${BITSTEP_TAG})
    FetchContent_MakeAvailable(bitstep)
else()
    find_package(bitstep 1.0 REQUIRED COMPONENTS sim)
endif()

add_executable(sim_only sim_only.cpp)
target_link_libraries(sim_only PRIVATE bitstep::sim)
