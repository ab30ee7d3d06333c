set(BITSTEP_VIEWER_DIR ${PROJECT_SOURCE_DIR}/build-viewer CACHE PATH
    "The web page that scripts/viewer has built")

bitstep_library(viewer)
target_link_libraries(bitstep_viewer PUBLIC bitstep::net)

file(GLOB page_files CONFIGURE_DEPENDS ${BITSTEP_VIEWER_DIR}/*)
if(${BITSTEP_VIEWER_DIR}/viewer.js IN_LIST page_files)
    target_compile_definitions(bitstep_viewer PRIVATE BITSTEP_VIEWER_DIR="${BITSTEP_VIEWER_DIR}")
    set_source_files_properties(src/viewer.cpp PROPERTIES OBJECT_DEPENDS "${page_files}")
    # A compiler cache cannot see the files that the assembler includes.
    set_target_properties(bitstep_viewer PROPERTIES UNITY_BUILD OFF CXX_COMPILER_LAUNCHER "")
else()
    message(NOTICE "The viewer is left out. `scripts/build bitstep` builds it in.")
endif()
