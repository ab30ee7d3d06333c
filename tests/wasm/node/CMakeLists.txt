add_executable(wasm_driver driver.cpp)
target_link_libraries(wasm_driver PRIVATE bitstep::wasm)
bitstep_configure(wasm_driver)

add_test(NAME wasm_node COMMAND node --test ${CMAKE_CURRENT_SOURCE_DIR}/compare.test.mjs)
set_tests_properties(wasm_node PROPERTIES
    ENVIRONMENT BITSTEP_WASM_DRIVER=$<TARGET_FILE:wasm_driver> TIMEOUT 600 LABELS web)
