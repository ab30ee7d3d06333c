bitstep_test(simulation bitstep::host bitstep::peer bitstep::replays bitstep::json)
