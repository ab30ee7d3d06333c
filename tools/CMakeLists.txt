add_subdirectory(cli)
add_subdirectory(levels)

add_executable(bitstep main.cpp)
add_executable(bitstep::program ALIAS bitstep)
target_link_libraries(bitstep PRIVATE bitstep::cli bitstep::games)
set_target_properties(bitstep PROPERTIES
    EXPORT_NAME program RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
bitstep_configure(bitstep)

if(BITSTEP_TESTS)
    add_subdirectory(golden)
endif()
if(BITSTEP_BENCHMARKS)
    add_subdirectory(bench EXCLUDE_FROM_ALL)
endif()
