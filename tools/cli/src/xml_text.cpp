#include "xml_text.hpp"

#include <fmt/format.h>

#include "bitstep/internal/utf8.hpp"
#include "context.hpp"

namespace bitstep::cli {

std::string xml_text(std::string_view line) {
    const std::string text = printable(line);
    std::optional<std::u32string> glyphs = internal::to_glyphs(text);
    if (!glyphs) {
        glyphs.emplace();
        for (const unsigned char byte : text) *glyphs += byte < 0x80 ? char32_t{byte} : U'\uFFFD';
    }
    std::string escaped;
    for (char32_t glyph : *glyphs) {
        if (glyph == U'\uFFFE' || glyph == U'\uFFFF') glyph = U'\uFFFD';
        const bool is_markup =
            std::u32string_view{U"<>&\""}.find(glyph) != std::u32string_view::npos;
        escaped +=
            is_markup ? fmt::format("&#{};", std::uint32_t{glyph}) : internal::to_utf8({&glyph, 1});
    }
    return escaped;
}

}  // namespace bitstep::cli
