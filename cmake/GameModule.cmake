# Builds a WebAssembly game with `bitstep build`, as <target>.wasm in the current binary folder or as
# OUTPUT. The target's BITSTEP_MODULE property is the file's path.
#
#   bitstep_game_module(<target> SOURCES <file>...
#       [INCLUDE_DIRECTORIES <folder>...] [DEFINITIONS <name[=value]>...]
#       [OUTPUT <file>] [EXCLUDE_FROM_ALL])
function(bitstep_game_module target)
    cmake_parse_arguments(PARSE_ARGV 1 arg EXCLUDE_FROM_ALL OUTPUT
                          "SOURCES;INCLUDE_DIRECTORIES;DEFINITIONS")
    if(arg_UNPARSED_ARGUMENTS OR NOT arg_SOURCES)
        message(FATAL_ERROR "usage: bitstep_game_module(<target> SOURCES <file>... "
                            "[INCLUDE_DIRECTORIES <folder>...] [DEFINITIONS <name[=value]>...] "
                            "[OUTPUT <file>] [EXCLUDE_FROM_ALL])")
    endif()
    if(NOT arg_OUTPUT)
        set(arg_OUTPUT ${target}.wasm)
    endif()
    cmake_path(ABSOLUTE_PATH arg_OUTPUT BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

    set(sources "")
    foreach(source IN LISTS arg_SOURCES)
        cmake_path(ABSOLUTE_PATH source)
        list(APPEND sources ${source})
    endforeach()
    list(TRANSFORM arg_DEFINITIONS PREPEND --define= OUTPUT_VARIABLE flags)
    foreach(folder IN LISTS arg_INCLUDE_DIRECTORIES)
        cmake_path(ABSOLUTE_PATH folder)
        list(APPEND flags --include=${folder})
    endforeach()

    set(depfile ${CMAKE_CURRENT_BINARY_DIR}/${target}.d)
    add_custom_command(OUTPUT ${arg_OUTPUT}
        COMMAND bitstep::program build ${sources} -o ${arg_OUTPUT} --depfile ${depfile} ${flags}
        DEPENDS bitstep::program ${sources} DEPFILE ${depfile} VERBATIM)
    if(NOT arg_EXCLUDE_FROM_ALL)
        set(all ALL)
    endif()
    add_custom_target(${target} ${all} DEPENDS ${arg_OUTPUT})
    set_target_properties(${target} PROPERTIES BITSTEP_MODULE ${arg_OUTPUT})
endfunction()
