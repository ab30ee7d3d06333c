#include "bitstep/viewer.hpp"

#include <cstdint>

#ifdef BITSTEP_VIEWER_DIR

// The assembler takes in megabytes at once, where a compiler is slow to read them as an array.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name to declare.
#define BITSTEP_EMBED(symbol, file)                                                  \
    asm(".pushsection .rodata\n" #symbol ":\n.incbin \"" BITSTEP_VIEWER_DIR "/" file \
        "\"\n1:\n"                                                                   \
        ".balign 4\n" #symbol "_size:\n.4byte 1b - " #symbol "\n.popsection\n");     \
    extern "C" __attribute__((visibility("hidden"))) const char symbol[];            \
    extern "C" __attribute__((visibility("hidden"))) const std::uint32_t symbol##_size
// NOLINTEND(bugprone-macro-parentheses)

BITSTEP_EMBED(viewer_html, "index.html");
BITSTEP_EMBED(viewer_css, "viewer.css");
BITSTEP_EMBED(viewer_js, "viewer.js");
BITSTEP_EMBED(viewer_wasm, "bitstep.wasm");

namespace bitstep::viewer {

Status check_built() {
    return {};
}

std::vector<net::StaticFile> files(std::string_view game_module) {
    if (game_module.empty()) game_module = {viewer_wasm, viewer_wasm_size};
    return {{"/index.html", "text/html; charset=utf-8", {viewer_html, viewer_html_size}},
            {"/viewer.css", "text/css; charset=utf-8", {viewer_css, viewer_css_size}},
            {"/viewer.js", "text/javascript; charset=utf-8", {viewer_js, viewer_js_size}},
            {"/bitstep.wasm", "application/wasm", game_module}};
}

}  // namespace bitstep::viewer

#else

namespace bitstep::viewer {

constexpr std::string_view left_out =
    "this program was built without the viewer; `scripts/build bitstep` builds it in";

Status check_built() {
    return Error{std::string{left_out}};
}

std::vector<net::StaticFile> files(std::string_view /*game_module*/) {
    return {{"/index.html", "text/plain; charset=utf-8", left_out}};
}

}  // namespace bitstep::viewer

#endif
