bitstep_test(client bitstep::client bitstep::net bitstep::games bitstep_json_internal)
