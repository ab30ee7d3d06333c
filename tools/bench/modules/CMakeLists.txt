find_package(Lua 5.4 EXACT REQUIRED)

bitstep_game_module(walkers EXCLUDE_FROM_ALL SOURCES walkers.cpp)
target_sources(bitstep_bench PRIVATE modules.cpp)
target_include_directories(bitstep_bench SYSTEM PRIVATE ${LUA_INCLUDE_DIR})
target_link_libraries(bitstep_bench PRIVATE
    bitstep::games bitstep::json bitstep::modules bitstep::replays ${LUA_LIBRARIES})
target_compile_definitions(bitstep_bench PRIVATE BITSTEP_BINARY_DIR="${PROJECT_BINARY_DIR}")
add_dependencies(bitstep_bench walkers bitstep_arena_module)
