# Each folder is one game, with its scenes. Its scenes/demo.json is built into the program, as the
# text that "<game>/demo.inc" gives, so that `bitstep demo` needs no files.
bitstep_library(games)
target_link_libraries(bitstep_games PUBLIC bitstep::sim)
target_include_directories(bitstep_games PRIVATE . ${CMAKE_CURRENT_BINARY_DIR})

file(GLOB demos CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */scenes/demo.json)
foreach(demo IN LISTS demos)
    string(REGEX REPLACE "/.*" "" game ${demo})
    file(GLOB sources CONFIGURE_DEPENDS ${game}/*.cpp)
    target_sources(bitstep_games PRIVATE ${sources})
    file(READ ${demo} scene)
    file(CONFIGURE OUTPUT ${game}/demo.inc CONTENT "R\"scene(@scene@)scene\"\n" @ONLY)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${demo})
endforeach()

# v1/ holds the frozen first versions, which stored replays need.
file(GLOB frozen CONFIGURE_DEPENDS v1/*.cpp)
target_sources(bitstep_games PRIVATE ${frozen})
