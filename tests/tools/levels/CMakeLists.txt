bitstep_test(levels bitstep::levels)
