file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(bitstep_fuzz ${sources})
target_include_directories(bitstep_fuzz PRIVATE ..)
target_link_libraries(bitstep_fuzz PRIVATE
    bitstep::games bitstep::host bitstep::levels bitstep::replays bitstep_json_internal)
target_link_options(bitstep_fuzz PRIVATE -fsanitize=fuzzer)
bitstep_configure(bitstep_fuzz)
