bitstep_test(space bitstep_sim_internal)
# Queries are compared with casting at each collider in turn, which has no public form.
target_include_directories(space_tests PRIVATE ${PROJECT_SOURCE_DIR}/sim/src)
