find_package(Catch2 REQUIRED)

add_library(bitstep_test_support OBJECT support/main.cpp)
target_include_directories(bitstep_test_support PUBLIC .)
target_link_libraries(bitstep_test_support PUBLIC Catch2::Catch2 bitstep::sim)
target_compile_definitions(bitstep_test_support PUBLIC BITSTEP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
bitstep_configure(bitstep_test_support)
target_compile_options(bitstep_test_support PRIVATE -O0)

# A WebAssembly game that the program does not link.
bitstep_game_module(race_module SOURCES support/race/race.cpp)
get_target_property(race_module race_module BITSTEP_MODULE)

function(bitstep_use_race_module target)
    target_compile_definitions(${target} PRIVATE BITSTEP_RACE_MODULE="${race_module}")
    add_dependencies(${target} race_module)
endfunction()

# Runs a file with Node's test runner, against the built program and what scripts/viewer has built.
function(bitstep_node_test name file)
    add_test(NAME ${name} COMMAND node --test ${CMAKE_CURRENT_SOURCE_DIR}/${file})
    set_tests_properties(${name} PROPERTIES
        ENVIRONMENT "BITSTEP=$<TARGET_FILE:bitstep>;BITSTEP_RACE_MODULE=${race_module}"
        TIMEOUT 600 LABELS web)
endfunction()

# Each folder with a CMakeLists.txt is one test program.
file(GLOB_RECURSE lists CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
     wasm/CMakeLists.txt sim/CMakeLists.txt kit/CMakeLists.txt games/CMakeLists.txt
     replays/CMakeLists.txt
     protocol/CMakeLists.txt server/CMakeLists.txt tools/CMakeLists.txt
     deploy/CMakeLists.txt docs/CMakeLists.txt)
foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
add_subdirectory(limits)
add_subdirectory(modules)
add_subdirectory(release)

if(BITSTEP_FUZZERS)
    add_subdirectory(fuzz)
endif()
