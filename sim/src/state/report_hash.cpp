// The report hash. Its input is never stored, so it need not be compact: fields are hashed as whole
// 64-bit words, which is several times faster than varints.
#include <array>
#include <bit>
#include <cstring>

#include "bitstep/internal/bytes.hpp"
#include "bitstep/internal/report_fields.hpp"

namespace bitstep {
namespace {

/// Up to eight bytes as a little-endian number.
std::uint64_t packed_bytes(std::string_view letters) {
    const auto one = [letters](std::size_t at) {
        return std::uint64_t{static_cast<unsigned char>(letters[at])} << 8 * at;
    };
    const auto four = [letters](std::size_t at) {
        std::uint32_t value = 0;
        std::memcpy(&value, &letters[at], sizeof value);
        if constexpr (std::endian::native == std::endian::big) value = __builtin_bswap32(value);
        return std::uint64_t{value} << 8 * at;
    };
    // Overlapping reads avoid a loop.
    const std::size_t size = letters.size();
    return size >= 4 ? four(0) | four(size - 4) : one(0) | one(size / 2) | one(size - 1);
}

class WordHasher {
public:
    template <class T>
    void add(const T& value) {
        if constexpr (internal::Described<T>) {
            const auto add_field = [this]<class Member>(const internal::Field& field,
                                                        const Member& member) {
                if constexpr (std::is_same_v<Member, Text>) {
                    if (field.is_wording) return this->word(member.empty() ? 0 : 1);
                }
                this->add(member);
            };
            internal::Describe<T>::fields(add_field, value);
        } else if constexpr (internal::is_a<T, std::optional>) {
            word(value.has_value());
            if (value) add(*value);
        } else if constexpr (internal::is_a<T, std::variant>) {
            word(value.index());
            std::visit([this](const auto& choice) { this->add(choice); }, value);
        } else if constexpr (internal::is_a<T, std::vector> || internal::is_a<T, NameMap>) {
            word(value.size());
            for (const auto& item : value) add(item);
        } else {
            word(static_cast<std::uint64_t>(value));
        }
    }

    /// Flattened, because nearly every event is a hit.
    [[gnu::flatten]] void add(const Hit& hit) { add<Hit>(hit); }
    void add(std::monostate /*nothing*/) {}
    void add(Fixed value) { add(value.raw()); }
    void add(const Vec3& value) {
        add(value.x);
        add(value.y);
        add(value.z);
    }
    void add(const Quat& value) {
        for (const std::int32_t component : value.raw()) add(component);
    }
    void add(const Value& value) { add(value.content()); }
    void add(const Values::Entry& entry) {
        add(entry.name);
        add(entry.value);
    }
    void add(const Text& text) {
        const std::string_view letters = text.view();
        word(letters.size());
        for (std::size_t start = 0; start < letters.size(); start += 8) {
            word(packed_bytes(letters.substr(start, 8)));
        }
    }

    /// Hashes the block so far, seeded by the blocks before it.
    [[gnu::noinline]] std::uint64_t flush() {
        hash_ = internal::checksum(std::as_bytes(std::span{block_}.first(size_)), hash_);
        size_ = 0;
        return hash_;
    }

private:
    void word(std::uint64_t value) {
        if (size_ == block_.size()) flush();
        if constexpr (std::endian::native == std::endian::big) value = __builtin_bswap64(value);
        block_[size_++] = value;
    }

    std::array<std::uint64_t, 1024> block_;
    /// Has a different type from the words, so that the compiler knows that they cannot alias.
    std::uint32_t size_ = 0;
    std::uint64_t hash_ = 0;
};

}  // namespace

std::uint64_t hash_of(const Report& report) {
    WordHasher hasher;
    hasher.add(report);
    return hasher.flush();
}

}  // namespace bitstep
