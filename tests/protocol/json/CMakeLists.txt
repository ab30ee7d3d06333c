bitstep_test(json bitstep_json_internal bitstep::games)
