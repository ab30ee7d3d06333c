if(NOT BITSTEP_SERVER)
    return()
endif()

find_package(Threads REQUIRED)
find_path(BITSTEP_ASIO_INCLUDE asio.hpp REQUIRED)

bitstep_library(client)
bitstep_limit_optimisation(bitstep_client -Og)
target_include_directories(bitstep_client SYSTEM PRIVATE ${BITSTEP_ASIO_INCLUDE})
target_link_libraries(bitstep_client
    PUBLIC bitstep::json bitstep::peer
    PRIVATE Threads::Threads $<BUILD_INTERFACE:bitstep_peer_internal>)
