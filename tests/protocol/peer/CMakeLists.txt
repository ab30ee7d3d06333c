# The server here is a script. tests/server/simulation has the peer against the real one.
bitstep_test(peer bitstep::games bitstep::replays bitstep_peer_internal)
bitstep_use_race_module(peer_tests)
