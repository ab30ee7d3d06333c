bitstep_test(replays bitstep::replays bitstep::games bitstep_sim_internal)
target_include_directories(replays_tests PRIVATE ${PROJECT_SOURCE_DIR}/tools/golden)
bitstep_use_race_module(replays_tests)
