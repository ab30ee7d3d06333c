bitstep_test(movement)
