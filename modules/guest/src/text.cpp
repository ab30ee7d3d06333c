// `Text` with the layout of `bs_text`. The word before a long text's block counts its other owners.
#include <cstring>

#include "call.hpp"

namespace bitstep {
namespace {

using LargeText = decltype(bs_text::large);

LargeText large_text_in(const char* bytes) {
    LargeText large;
    std::memcpy(&large, bytes, sizeof large);
    return large;
}

std::uint32_t* block_of(const char* bytes) {
    return reinterpret_cast<std::uint32_t*>(const_cast<char*>(large_text_in(bytes).bytes));
}

}  // namespace

// Inlined, a short literal becomes two constants.
[[gnu::always_inline]] Text::Text(std::string_view text) {
    if (text.size() <= inline_max) {
        text.copy(bytes_.data(), text.size());
        bytes_.back() = static_cast<char>(text.size());
        return;
    }
    auto* const block = static_cast<char*>(bitstep_allocate(text.size()));
    text.copy(block, text.size());
    const LargeText large{block, text.size()};
    std::memcpy(bytes_.data(), &large, sizeof large);
    bytes_.back() = inline_max + 1;
}

std::string_view Text::shared_view() const {
    const LargeText large = large_text_in(bytes_.data());
    return {large.bytes, large.size};
}

void Text::retain() const {
    ++block_of(bytes_.data())[-1];
}

void Text::release() {
    std::uint32_t* const block = block_of(bytes_.data());
    if (block[-1]-- == 0) bitstep_release(block);
}

}  // namespace bitstep
