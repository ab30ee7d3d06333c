bitstep_test(world bitstep_sim_internal)
# The test of the field descriptions counts members with a private header.
target_include_directories(world_tests PRIVATE ${PROJECT_SOURCE_DIR}/sim/src)
