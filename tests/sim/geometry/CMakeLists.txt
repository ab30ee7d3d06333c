bitstep_test(geometry)
# Prepared shapes and casts are private to the library.
target_include_directories(geometry_tests PRIVATE ${PROJECT_SOURCE_DIR}/sim/src)
