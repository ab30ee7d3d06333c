bitstep_test(geometry bitstep_sim_internal)
# Prepared shapes and casts are private to the library.
target_include_directories(geometry_tests PRIVATE ${PROJECT_SOURCE_DIR}/sim/src)
