bitstep_test(games bitstep::games bitstep::json bitstep::replays)
