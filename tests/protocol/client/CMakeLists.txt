bitstep_test(client bitstep::client bitstep::net bitstep::games bitstep_json_internal)
bitstep_use_race_module(client_tests)
