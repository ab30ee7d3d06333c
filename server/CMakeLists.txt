bitstep_add_folders()

add_executable(bitstep main.cpp)
target_link_libraries(bitstep PRIVATE bitstep::cli bitstep::games)
set_target_properties(bitstep PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
bitstep_configure(bitstep)
