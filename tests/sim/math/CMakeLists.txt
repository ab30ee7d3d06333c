bitstep_test(math)
