bitstep_library(kit)
target_link_libraries(bitstep_kit PUBLIC bitstep::sim)
