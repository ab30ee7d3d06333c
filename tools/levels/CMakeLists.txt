find_package(fmt REQUIRED)
find_package(pugixml REQUIRED)
find_package(ZLIB REQUIRED)
find_package(zstd REQUIRED)

bitstep_library(levels)
bitstep_limit_optimisation(bitstep_levels -Og)
target_link_libraries(bitstep_levels
    PUBLIC bitstep::sim
    PRIVATE $<BUILD_INTERFACE:bitstep_json_internal> bitstep::json
            fmt::fmt pugixml::pugixml ZLIB::ZLIB zstd::libzstd_shared)
