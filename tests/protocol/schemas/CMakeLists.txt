include(${CMAKE_CURRENT_LIST_DIR}/../python/pytest.cmake)
bitstep_pytest(schemas)
