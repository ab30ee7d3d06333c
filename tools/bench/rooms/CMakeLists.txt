find_package(Threads REQUIRED)

add_library(bitstep_bench_rooms OBJECT load_clients.cpp relay.cpp rooms.cpp)
target_include_directories(bitstep_bench_rooms SYSTEM PRIVATE ${BITSTEP_ASIO_INCLUDE})
target_link_libraries(bitstep_bench_rooms PRIVATE
    bitstep_bench_support bitstep::json bitstep::net fmt::fmt Threads::Threads)
bitstep_configure(bitstep_bench_rooms)

target_link_libraries(bitstep_bench PRIVATE bitstep_bench_rooms)
