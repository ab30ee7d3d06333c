// A report's hash is never stored beside its bytes, so compactness gains nothing here. Its fields
// are fed to the hash as whole 64-bit words, which is several times faster than varints.
#include <algorithm>

#include "bitstep/internal/bytes.hpp"
#include "bitstep/internal/report_fields.hpp"

namespace bitstep {
namespace {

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
            std::uint64_t packed = 0;
            for (std::size_t i = std::min(start + 8, letters.size()); i-- > start;) {
                packed = packed << 8 | static_cast<unsigned char>(letters[i]);
            }
            word(packed);
        }
    }

    /// Hashes the block so far, seeded by the blocks before it.
    std::uint64_t flush() {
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
    std::size_t size_ = 0;
    std::uint64_t hash_ = 0;
};

}  // namespace

std::uint64_t hash_of(const Report& report) {
    WordHasher hasher;
    hasher.add(report);
    return hasher.flush();
}

}  // namespace bitstep
