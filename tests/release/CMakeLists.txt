# scripts/outside builds the two projects in the folders below.
include(${PROJECT_SOURCE_DIR}/tests/protocol/python/pytest.cmake)
bitstep_pytest(release)
