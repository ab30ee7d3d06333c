#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

namespace bitstep::modules {

template <class T>
T get_little(const std::uint8_t* from) {
    std::array<std::uint8_t, sizeof(T)> bytes;
    std::memcpy(bytes.data(), from, sizeof(T));
    if constexpr (std::endian::native == std::endian::big) std::ranges::reverse(bytes);
    return std::bit_cast<T>(bytes);
}

template <class T>
void put_little(std::uint8_t* to, T value) {
    std::memcpy(to, &value, sizeof(T));
    if constexpr (std::endian::native == std::endian::big) std::reverse(to, to + sizeof(T));
}

}  // namespace bitstep::modules
