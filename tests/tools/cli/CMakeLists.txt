bitstep_test(cli bitstep::cli bitstep::games bitstep::replays bitstep_json_internal
             bitstep_sim_internal)
target_include_directories(cli_tests PRIVATE ${PROJECT_SOURCE_DIR}/tools/cli/src)
