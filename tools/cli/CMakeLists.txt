find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)

bitstep_library(cli)
target_link_libraries(bitstep_cli
    PUBLIC bitstep::sim
    PRIVATE $<BUILD_INTERFACE:bitstep_json_internal> $<BUILD_INTERFACE:CLI11::CLI11>
            bitstep::client bitstep::host bitstep::json bitstep::levels bitstep::net bitstep::peer
            bitstep::replays bitstep::viewer fmt::fmt OpenSSL::Crypto)

# Each src/commands/NAME.cpp is a subcommand, and defines add_NAME.
file(GLOB commands CONFIGURE_DEPENDS src/commands/*.cpp)
foreach(command IN LISTS commands)
    cmake_path(GET command STEM name)
    string(APPEND declarations "void add_${name}(Program& program);\n")
    string(APPEND calls "    add_${name}(program);\n")
endforeach()
configure_file(src/subcommands.cpp.in subcommands.cpp @ONLY)
target_sources(bitstep_cli PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/subcommands.cpp)
