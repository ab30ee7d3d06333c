bitstep_test(host bitstep::host bitstep::games bitstep::replays bitstep_json_internal)
