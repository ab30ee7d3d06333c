bitstep_test(overlay)
