// Reads the binary format's numbers, names and types from untrusted bytes.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "bitstep/wasm/module.hpp"

namespace bitstep::wasm {

/// The first thing found wrong with a module.
struct LoadError {
    std::string cause;
    const std::uint8_t* place = nullptr;
};

/// After a failure, its own or one that shares its `Refusal`, a reader gives zeros.
class BinaryReader {
public:
    BinaryReader(std::span<const std::uint8_t> bytes, LoadError& refusal)
        : bytes_(bytes), refusal_(&refusal) {}

    [[nodiscard]] bool ok() const { return refusal_->cause.empty(); }
    [[nodiscard]] bool at_end() const { return bytes_.empty() || !ok(); }
    void fail(std::string_view cause);
    /// Returns the condition, after failing if it is false.
    bool require(bool condition, std::string_view cause);
    /// Fails if an amount is over a limit. `what` is plural.
    bool within(std::uint64_t amount, std::uint32_t limit, std::string_view what);
    /// Fails unless `index` is below `count`.
    bool known(std::uint64_t index, std::size_t count, std::string_view what);

    [[nodiscard]] std::uint8_t peek() const { return at_end() ? 0 : bytes_.front(); }
    std::uint8_t byte();
    std::span<const std::uint8_t> bytes(std::size_t size);
    /// A reader of the bytes that follow their size.
    BinaryReader sized();
    std::uint32_t u32() { return static_cast<std::uint32_t>(leb128(32, false)); }
    std::int64_t signed_integer(int bits) { return static_cast<std::int64_t>(leb128(bits, true)); }
    /// The length of a vector, which is no more than the bytes that remain.
    std::uint32_t count();
    std::uint32_t count(std::uint32_t limit, std::string_view what);
    /// Valid UTF-8.
    std::string_view name();

    /// Any value type of the format, even a refused one.
    Type any_type();
    Type value_type();
    Type reference_type();
    /// Fails on floating point and SIMD.
    void require_supported(Type type);
    void require_supported(const Signature& signature);

private:
    std::uint64_t leb128(int bits, bool is_signed);

    std::span<const std::uint8_t> bytes_;
    LoadError* refusal_;
};

inline constexpr std::string_view no_floating_point = "floating point is not allowed";
inline constexpr std::string_view no_simd = "SIMD is not allowed";
inline constexpr std::string_view no_threads = "threads are not allowed";

constexpr bool is_reference(Type type) {
    return type == Type::funcref || type == Type::externref;
}

std::string_view type_name(Type type);

}  // namespace bitstep::wasm
