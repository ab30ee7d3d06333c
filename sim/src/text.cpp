#include "bitstep/text.hpp"

#include <atomic>
#include <cstring>

namespace bitstep {

struct Text::Shared {
    std::atomic<std::size_t> owners;
    std::string text;
};

Text::Text(std::string_view text) {
    if (text.size() <= inline_max) {
        text.copy(bytes_.data(), text.size());
        bytes_.back() = static_cast<char>(text.size());
    } else {
        const void* const address = new Shared{1, std::string{text}};
        std::memcpy(bytes_.data(), static_cast<const void*>(&address), sizeof address);
        bytes_.back() = inline_max + 1;
    }
}

Text::Shared* Text::shared() const {
    void* address = nullptr;
    std::memcpy(static_cast<void*>(&address), bytes_.data(), sizeof address);
    return static_cast<Shared*>(address);
}

std::string_view Text::shared_view() const {
    return shared()->text;
}

void Text::retain() const {
    shared()->owners.fetch_add(1, std::memory_order_relaxed);
}

void Text::release() {
    if (shared()->owners.fetch_sub(1, std::memory_order_acq_rel) == 1) delete shared();
}

}  // namespace bitstep
