# Fails unless LIBRARY exports exactly FUNCTIONS.
execute_process(COMMAND ${NM} --dynamic --defined-only ${LIBRARY}
                OUTPUT_VARIABLE table COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[^ \n]+\n" exported "${table}")
list(TRANSFORM exported STRIP)
list(SORT exported)
list(SORT FUNCTIONS)
if(NOT FUNCTIONS OR NOT exported STREQUAL FUNCTIONS)
    message(FATAL_ERROR "expected the exports\n${FUNCTIONS}\nbut found\n${exported}")
endif()
