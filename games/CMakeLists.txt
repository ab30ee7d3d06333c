# Each folder is one game, with its scenes. Its scenes/demo.json is built into the program, as the
# text that "<game>/demo.inc" gives, so that `bitstep demo` needs no files.
bitstep_library(games)
target_link_libraries(bitstep_games PUBLIC bitstep::sim PRIVATE bitstep::kit)
target_include_directories(bitstep_games PRIVATE . ${CMAKE_CURRENT_BINARY_DIR})

# The same games as WebAssembly modules, in <game>.wasm.
add_custom_target(stock_modules)
function(add_stock_module name)
    if(BITSTEP_SERVER)
        bitstep_game_module(bitstep_${name}_module EXCLUDE_FROM_ALL SOURCES ${ARGN}
            OUTPUT ${name}.wasm INCLUDE_DIRECTORIES . include ${CMAKE_CURRENT_BINARY_DIR})
        add_dependencies(stock_modules bitstep_${name}_module)
    endif()
endfunction()

file(GLOB demos CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */scenes/demo.json)
foreach(demo IN LISTS demos)
    string(REGEX REPLACE "/.*" "" game ${demo})
    file(GLOB sources CONFIGURE_DEPENDS ${game}/*.cpp)
    target_sources(bitstep_games PRIVATE ${sources})
    file(READ ${demo} scene)
    file(CONFIGURE OUTPUT ${game}/demo.inc CONTENT "R\"scene(@scene@)scene\"\n" @ONLY)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${demo})
    add_stock_module(${game} ${sources})
endforeach()

# v1/ holds the frozen first versions, which stored replays need.
file(GLOB_RECURSE frozen CONFIGURE_DEPENDS v1/*.cpp)
target_sources(bitstep_games PRIVATE ${frozen})
file(GLOB frozen_arena v1/arena/*.cpp)
add_stock_module(arena-v1 ${frozen_arena})
add_stock_module(platformer-v1 v1/platformer.cpp)
add_stock_module(sandbox-v1 v1/sandbox.cpp)
