bitstep_test(host bitstep::host bitstep::games bitstep::replays bitstep_json_internal)
bitstep_use_race_module(host_tests)
