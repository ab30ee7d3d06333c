bitstep_library(replays)
target_include_directories(bitstep_replays PRIVATE internal)
target_link_libraries(bitstep_replays
    PUBLIC bitstep::modules bitstep::sim
    PRIVATE $<BUILD_INTERFACE:bitstep_sim_internal>)

add_library(bitstep_replays_internal INTERFACE)
target_include_directories(bitstep_replays_internal INTERFACE internal)
target_link_libraries(bitstep_replays_internal INTERFACE bitstep::replays)
