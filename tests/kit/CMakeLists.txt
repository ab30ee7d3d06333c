bitstep_test(kit bitstep::kit bitstep::json)

# guide_test.cpp compiles the first C++ block of the guide.
set(guide ${PROJECT_SOURCE_DIR}/docs/guides/characters.md)
file(READ ${guide} page)
string(REGEX MATCH "```cpp\n([^`]*)```" block "${page}")
set(code "${CMAKE_MATCH_1}")
file(CONFIGURE OUTPUT guide/hero.hpp CONTENT "@code@" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${guide})
target_include_directories(kit_tests PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
