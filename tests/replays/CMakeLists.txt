bitstep_test(replays bitstep::replays bitstep::games bitstep_sim_internal)
