# What only a process of its own shows: the examples of --help, and signals.
include(${PROJECT_SOURCE_DIR}/tests/protocol/python/pytest.cmake)
bitstep_pytest(program)
