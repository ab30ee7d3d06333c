#include "reader.hpp"

namespace bitstep::wasm {

namespace {

constexpr Type f32_type{0x7d};
constexpr Type f64_type{0x7c};
constexpr Type v128_type{0x7b};

/// The size of the UTF-8 character that starts `text`, or 0 if it is malformed.
std::size_t character_size(std::span<const std::uint8_t> text) {
    const std::uint32_t lead = text.front();
    if (lead < 0x80) return 1;
    const std::size_t size = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    if (lead < 0xc0 || lead > 0xf4 || size > text.size()) return 0;
    std::uint32_t point = lead & (0x7fU >> size);
    for (const std::uint8_t next : text.subspan(1, size - 1)) {
        if ((next & 0xc0) != 0x80) return 0;
        point = point << 6 | (next & 0x3fU);
    }
    const std::uint32_t least = size == 2 ? 0x80 : size == 3 ? 0x800 : 0x10000;
    const bool surrogate = point >= 0xd800 && point <= 0xdfff;
    return point >= least && point <= 0x10ffff && !surrogate ? size : 0;
}

}  // namespace

void BinaryReader::fail(std::string_view cause) {
    if (ok()) *refusal_ = {std::string(cause), bytes_.data()};
}

bool BinaryReader::require(bool condition, std::string_view cause) {
    if (!condition) fail(cause);
    return condition;
}

bool BinaryReader::within(std::uint64_t amount, std::uint32_t limit, std::string_view what) {
    if (amount <= limit) return true;
    fail("too many " + std::string(what) + ": " + std::to_string(amount) + ", and the limit is " +
         std::to_string(limit));
    return false;
}

bool BinaryReader::known(std::uint64_t index, std::size_t count, std::string_view what) {
    if (index < count) return true;
    fail("unknown " + std::string(what) + " " + std::to_string(index));
    return false;
}

std::uint8_t BinaryReader::byte() {
    const auto one = bytes(1);
    return one.empty() ? 0 : one.front();
}

std::span<const std::uint8_t> BinaryReader::bytes(std::size_t size) {
    if (!require(size <= bytes_.size(), "unexpected end") || !ok()) return {};
    const auto taken = bytes_.first(size);
    bytes_ = bytes_.subspan(size);
    return taken;
}

BinaryReader BinaryReader::sized() {
    return {bytes(u32()), *refusal_};
}

std::uint64_t BinaryReader::leb128(int bits, bool is_signed) {
    std::uint64_t value = 0;
    for (int done = 0; done < bits; done += 7) {
        const std::uint8_t next = byte();
        value |= std::uint64_t{next & 0x7fU} << done;
        if (next >= 0x80) continue;
        if (bits - done < 7) {
            const int used = bits - done - (is_signed ? 1 : 0);
            const int spare = next >> used;
            require(spare == 0 || (is_signed && spare == 0x7f >> used), "an integer is too large");
        }
        if (is_signed && next >= 0x40 && done + 7 < 64) value |= ~std::uint64_t{0} << (done + 7);
        return ok() ? value : 0;
    }
    fail("an integer is too long");
    return 0;
}

std::uint32_t BinaryReader::count() {
    const std::uint32_t length = u32();
    return require(length <= bytes_.size(), "unexpected end") ? length : 0;
}

std::uint32_t BinaryReader::count(std::uint32_t limit, std::string_view what) {
    const std::uint32_t length = count();
    return within(length, limit, what) ? length : 0;
}

std::string_view BinaryReader::name() {
    const auto text = bytes(u32());
    for (auto rest = text; !rest.empty();) {
        const std::size_t size = character_size(rest);
        if (!require(size != 0, "a name is not UTF-8")) return {};
        rest = rest.subspan(size);
    }
    return {reinterpret_cast<const char*>(text.data()), text.size()};
}

Type BinaryReader::any_type() {
    const Type type{byte()};
    return require(!type_name(type).empty(), "unknown value type") ? type : Type::i32;
}

Type BinaryReader::value_type() {
    const Type type = any_type();
    require_supported(type);
    return ok() ? type : Type::i32;
}

Type BinaryReader::reference_type() {
    const Type type{byte()};
    return require(is_reference(type), "unknown reference type") ? type : Type::funcref;
}

void BinaryReader::require_supported(Type type) {
    require(type != f32_type && type != f64_type, no_floating_point);
    require(type != v128_type, no_simd);
}

void BinaryReader::require_supported(const Signature& signature) {
    for (const Type type : signature.parameters) require_supported(type);
    for (const Type type : signature.results) require_supported(type);
}

std::string_view type_name(Type type) {
    if (type == Type::i32) return "i32";
    if (type == Type::i64) return "i64";
    if (type == Type::funcref) return "funcref";
    if (type == Type::externref) return "externref";
    if (type == f32_type) return "f32";
    if (type == f64_type) return "f64";
    return type == v128_type ? "v128" : "";
}

}  // namespace bitstep::wasm
