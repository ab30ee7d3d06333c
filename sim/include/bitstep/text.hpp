#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>

namespace bitstep {

/// Immutable UTF-8 text that copies without allocating, for names, channels and variables.
class Text {
public:
    Text() = default;
    Text(std::string_view text);
    Text(const char* text) : Text(std::string_view{text}) {}
    Text(const std::string& text) : Text(std::string_view{text}) {}

    Text(const Text& other) : bytes_(other.bytes_) {
        if (is_shared()) retain();
    }
    Text(Text&& other) noexcept : bytes_(std::exchange(other.bytes_, {})) {}
    Text& operator=(Text other) noexcept {
        std::swap(bytes_, other.bytes_);
        return *this;
    }
    ~Text() {
        if (is_shared()) release();
    }

    /// As with `std::string`, the view is valid only as long as this object.
    [[nodiscard]] std::string_view view() const {
        return is_shared() ? shared_view() : std::string_view{bytes_.data(), inline_size()};
    }
    [[nodiscard]] std::string str() const { return std::string{view()}; }
    [[nodiscard]] bool empty() const { return bytes_.back() == 0; }

    friend bool operator==(const Text& a, const Text& b) {
        if (a.is_shared()) return a.view() == b.view();
        // This is inlined, where comparing the arrays would be a call.
        return std::memcmp(a.bytes_.data(), b.bytes_.data(), sizeof a.bytes_) == 0;
    }
    /// By unsigned bytes, on every platform.
    friend std::strong_ordering operator<=>(const Text& a, const Text& b) {
        return a.view() <=> b.view();
    }

private:
    struct Shared;
    static constexpr std::size_t inline_max = 15;

    [[nodiscard]] std::size_t inline_size() const {
        return static_cast<unsigned char>(bytes_.back());
    }
    [[nodiscard]] bool is_shared() const { return inline_size() > inline_max; }
    [[nodiscard]] Shared* shared() const;
    [[nodiscard]] std::string_view shared_view() const;
    void retain() const;
    void release();

    // Short text and its length, or a pointer to a reference-counted string and a marker byte.
    alignas(std::uint64_t) std::array<char, inline_max + 1> bytes_{};
};

}  // namespace bitstep
