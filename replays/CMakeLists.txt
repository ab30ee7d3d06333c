bitstep_library(replays)
target_link_libraries(bitstep_replays
    PUBLIC bitstep::sim
    PRIVATE $<BUILD_INTERFACE:bitstep_sim_internal>)
