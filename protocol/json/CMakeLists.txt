# Only nlohmann's headers are used, so the system's copy also serves when cross-compiling. They are
# linked into a folder of their own to keep the rest of the host's headers off the include path.
find_path(BITSTEP_NLOHMANN_DIR json_fwd.hpp PATHS /usr/include PATH_SUFFIXES nlohmann
          NO_CMAKE_FIND_ROOT_PATH REQUIRED)
set(nlohmann_root ${CMAKE_CURRENT_BINARY_DIR}/system)
file(MAKE_DIRECTORY ${nlohmann_root})
file(CREATE_LINK ${BITSTEP_NLOHMANN_DIR} ${nlohmann_root}/nlohmann SYMBOLIC)

bitstep_library(json)
target_include_directories(bitstep_json PRIVATE internal)
target_include_directories(bitstep_json SYSTEM PRIVATE ${nlohmann_root})
target_link_libraries(bitstep_json
    PUBLIC bitstep::sim
    PRIVATE $<BUILD_INTERFACE:bitstep_sim_internal>)

# Trees, the object reader, the writer and JSON-RPC, shared with Bitstep's other libraries only.
add_library(bitstep_json_internal INTERFACE)
target_include_directories(bitstep_json_internal INTERFACE internal)
target_include_directories(bitstep_json_internal SYSTEM INTERFACE ${nlohmann_root})
target_link_libraries(bitstep_json_internal INTERFACE bitstep::json bitstep_sim_internal)
