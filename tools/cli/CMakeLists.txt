find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)

bitstep_library(cli)
target_link_libraries(bitstep_cli
    PUBLIC bitstep::sim
    PRIVATE $<BUILD_INTERFACE:bitstep_json_internal> $<BUILD_INTERFACE:CLI11::CLI11>
            bitstep::client bitstep::host bitstep::json bitstep::levels bitstep::net bitstep::peer
            bitstep::replays fmt::fmt)
# Only programs wait for the viewer, so scripts/build can compile this library beside it.
target_link_libraries(bitstep_cli INTERFACE $<LINK_ONLY:bitstep::viewer>)
target_include_directories(bitstep_cli PRIVATE ${PROJECT_SOURCE_DIR}/server/viewer/include)

bitstep_limit_optimisation(bitstep_cli -Og)
# The linker keeps the first copy that it sees of each inline function. So the hot libraries go first,
# or they would call this library's slower copies.
set(hot_libraries sim json replays peer host net)
list(TRANSFORM hot_libraries REPLACE ".+" "$<TARGET_FILE:bitstep::\\0>")
target_link_options(bitstep_cli INTERFACE
    LINKER:--whole-archive ${hot_libraries} LINKER:--no-whole-archive)

# Each src/commands/NAME.cpp is a subcommand, and defines add_NAME.
file(GLOB commands CONFIGURE_DEPENDS src/commands/*.cpp)
foreach(command IN LISTS commands)
    cmake_path(GET command STEM name)
    string(APPEND declarations "void add_${name}(Program& program);\n")
    string(APPEND calls "    add_${name}(program);\n")
endforeach()
configure_file(src/subcommands.cpp.in subcommands.cpp @ONLY)
target_sources(bitstep_cli PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/subcommands.cpp)
