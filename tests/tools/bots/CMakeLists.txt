# The subcommands that play over real sockets.
bitstep_test(bots bitstep::cli bitstep::client bitstep::games bitstep::net bitstep::replays
             bitstep_json_internal)
target_include_directories(bots_tests PRIVATE ${PROJECT_SOURCE_DIR}/tools/cli/src)
