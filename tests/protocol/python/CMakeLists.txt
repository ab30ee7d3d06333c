include(${CMAKE_CURRENT_LIST_DIR}/pytest.cmake)
bitstep_pytest(python_client)
