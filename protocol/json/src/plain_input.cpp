#include "bitstep/internal/plain_input.hpp"

#include <algorithm>

#include "bitstep/internal/plain_text.hpp"
#include "bitstep/limits.hpp"
#include "decimal.hpp"

namespace bitstep::json {
namespace {

// A decimal this short rounds to the same step whether or not it first becomes a double.
constexpr std::size_t axis_length_max = 11;

/// Takes pieces off the front of a message. After a failure it is of no more use.
class InputScanner {
public:
    explicit InputScanner(std::string_view message) : rest_(message) {}

    [[nodiscard]] std::string_view rest() const { return rest_; }

    /// Whether it was there. Its absence is no failure.
    bool skip(std::string_view text) {
        if (!rest_.starts_with(text)) return false;
        rest_.remove_prefix(text.size());
        return true;
    }

    bool name(std::string& out) {
        out = take_while([](char c) { return c >= '-' && c <= 'z' && c != '\\'; });
        return skip("\"");
    }

    template <class Integer>
    bool whole(Integer& out) {
        const std::optional<Integer> value = internal::parse_integer<Integer>(number());
        out = value.value_or(0);
        return value.has_value();
    }

    bool axes(Axes& out) {
        for (Fixed& axis : out) {
            const std::string_view text = number();
            const auto value = text.size() <= axis_length_max ? parse_decimal(text) : std::nullopt;
            if (!value || abs(*value) > position_max) return false;
            axis = *value;
            if (!skip(",")) return skip("]");
        }
        return false;
    }

private:
    std::string_view take_while(auto belongs) {
        const std::string_view taken{rest_.begin(), std::ranges::find_if_not(rest_, belongs)};
        rest_.remove_prefix(taken.size());
        return taken;
    }

    /// Empty if it has a leading zero, which JSON forbids.
    std::string_view number() {
        const std::string_view text =
            take_while([](char c) { return (c >= '0' && c <= '9') || c == '.' || c == '-'; });
        const std::string_view digits = text.substr(text.starts_with('-') ? 1 : 0);
        const bool is_padded = digits.size() > 1 && digits[0] == '0' && digits[1] != '.';
        return is_padded ? std::string_view{} : text;
    }

    std::string_view rest_;
};

}  // namespace

std::optional<PlainInput> read_plain_input(std::string_view message) {
    InputScanner in{message};
    PlainInput plain;
    const bool is_plain =
        in.skip(R"({"jsonrpc":"2.0","method":"input","params":{"world":")") &&
        in.name(plain.world) && (!in.skip(R"(,"tick":)") || in.whole(plain.tick.emplace())) &&
        (!in.skip(R"(,"buttons":)") || in.whole(plain.input.buttons)) &&
        (!in.skip(R"(,"axes":[)") || in.axes(plain.input.axes)) && in.rest() == "}}";
    if (!is_plain) return std::nullopt;
    return plain;
}

}  // namespace bitstep::json
