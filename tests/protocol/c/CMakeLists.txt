# Plain C against the shared library, as another engine would use it.
add_executable(c_tests c_test.c)
set_target_properties(c_tests PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_compile_options(c_tests PRIVATE -Wall -Wextra -Wpedantic -Werror)
target_link_libraries(c_tests PRIVATE bitstep_embedded)
add_test(NAME c COMMAND c_tests)

add_test(NAME c_exports COMMAND ${CMAKE_COMMAND}
    -DNM=${CMAKE_NM} -DLIBRARY=$<TARGET_FILE:bitstep_embedded>
    "-DFUNCTIONS=$<TARGET_PROPERTY:bitstep_c,BITSTEP_FUNCTIONS>"
    -P ${CMAKE_CURRENT_SOURCE_DIR}/exports.cmake)
