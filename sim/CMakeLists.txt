# Only the header is used, so the system's copy also serves when cross-compiling. It is linked
# into a folder of its own to keep the rest of the host's headers off the include path.
find_file(BITSTEP_XXHASH_HEADER xxhash.h PATHS /usr/include NO_CMAKE_FIND_ROOT_PATH REQUIRED)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/xxhash)
file(CREATE_LINK ${BITSTEP_XXHASH_HEADER} ${CMAKE_CURRENT_BINARY_DIR}/xxhash/xxhash.h SYMBOLIC)

bitstep_library(sim)
target_include_directories(bitstep_sim PRIVATE internal)
target_include_directories(bitstep_sim SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/xxhash)
target_compile_definitions(bitstep_sim PRIVATE BITSTEP_VERSION="${PROJECT_VERSION}")

# Field descriptions and byte coding, shared with Bitstep's other libraries but not with users.
add_library(bitstep_sim_internal INTERFACE)
target_include_directories(bitstep_sim_internal INTERFACE internal)
target_link_libraries(bitstep_sim_internal INTERFACE bitstep::sim)
