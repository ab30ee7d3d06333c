// The standard library's converters need a locale, which the simulation must not depend on.
#include "bitstep/internal/utf8.hpp"

#include <bit>

namespace bitstep::internal {

std::optional<std::u32string> to_glyphs(std::string_view text) {
    std::u32string glyphs;
    for (const char letter : text) {
        const auto byte = static_cast<unsigned char>(letter);
        const int ones = std::countl_one(byte);
        const char32_t bits = byte & (0x7FU >> ones);
        if (ones == 1 && !glyphs.empty()) {
            glyphs.back() = glyphs.back() << 6 | bits;
        } else {
            glyphs.push_back(bits);
        }
    }
    for (const char32_t glyph : glyphs) {
        if (!is_glyph(glyph)) return std::nullopt;
    }
    // Only well-formed text survives the round trip.
    if (to_utf8(glyphs) != text) return std::nullopt;
    return glyphs;
}

std::string to_utf8(std::u32string_view glyphs) {
    std::string text;
    for (const char32_t glyph : glyphs) {
        const int trailing = int{glyph >= 0x80} + int{glyph >= 0x800} + int{glyph >= 0x10000};
        const unsigned lead = trailing == 0 ? 0 : 0xFF80U >> trailing;
        text.push_back(static_cast<char>(lead | glyph >> (6 * trailing)));
        for (int i = trailing - 1; i >= 0; --i) {
            text.push_back(static_cast<char>(0x80 | (glyph >> (6 * i) & 0x3F)));
        }
    }
    return text;
}

}  // namespace bitstep::internal
