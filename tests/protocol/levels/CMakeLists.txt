if(TARGET bitstep::levels)
    bitstep_test(levels bitstep::levels)
endif()
