#include "scalars.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>
#include <optional>

#include "bitstep/internal/euler.hpp"
#include "bitstep/internal/plain_text.hpp"
#include "bitstep/internal/utf8.hpp"
#include "bitstep/internal/wording.hpp"
#include "decimal.hpp"
#include "wording.hpp"

namespace bitstep::json {
namespace {

using detail::Wide;

const std::string* string_in(const Tree& tree) {
    return tree.get_ptr<const std::string*>();
}

std::optional<Wide> integer_in(const Tree& tree) {
    if (tree.is_number_unsigned()) return tree.get<std::uint64_t>();
    if (tree.is_number_integer()) return tree.get<std::int64_t>();
    if (tree.is_number_float()) {
        const auto number = tree.get<double>();
        const bool is_exact = std::abs(number) <= static_cast<double>(safe_integer_max);
        if (is_exact && std::trunc(number) == number) return static_cast<std::int64_t>(number);
    } else if (const std::string* text = string_in(tree)) {
        // Only integers too large for a double may be strings, so "3" for 3 is an error.
        const auto high = internal::parse_integer<std::uint64_t>(*text);
        if (high && Wide{*high} > safe_integer_max) return *high;
        const auto low = internal::parse_integer<std::int64_t>(*text);
        if (low && *low < -safe_integer_max) return *low;
    }
    return std::nullopt;
}

std::string integer_text(Wide number) {
    return number < 0 ? std::to_string(static_cast<std::int64_t>(number))
                      : std::to_string(static_cast<std::uint64_t>(number));
}

std::optional<Fixed> fixed_in(const Tree& tree) {
    if (tree.is_number()) {
        const double raw = std::round(tree.get<double>() * Fixed::raw_one);
        if (std::abs(raw) > 0x1p63) return std::nullopt;
        return Fixed::from_raw(detail::saturate(static_cast<Wide>(raw)));
    }
    const std::string* text = string_in(tree);
    const std::optional<Fixed> number = text != nullptr ? parse_decimal(*text) : std::nullopt;
    return number && may_need_string(*number) ? number : std::nullopt;
}

std::string fixed_wanted(internal::Range range) {
    const auto text = [](std::int64_t raw) {
        return std::string{Decimal{raw, Fixed::fraction_bits}.text()};
    };
    const bool has_max = range.max != INT64_MAX;
    if (range.min == 1) return "a number above 0" + (has_max ? ", up to " + text(range.max) : "");
    if (range.min == INT64_MIN && !has_max) return "a number of less than 2^47 in size";
    return "a number from " + text(range.min) + " to " + text(range.max);
}

Status read_numbers(const Tree& list, std::span<Fixed> out, const ReadOptions& options) {
    for (std::size_t i = 0; i < list.size(); ++i) {
        const Status status = read_scalar(list[i], out[i], options);
        if (!status) return status.error().within(internal::step_to(i));
    }
    return {};
}

// Numbers of which only the ratios count.
template <std::size_t count>
class Proportions {
public:
    static Result<Proportions> read(const Tree& tree, std::string_view wanted) {
        if (!tree.is_array() || tree.size() != count) return expected(wanted, tree);
        Proportions result;
        for (std::size_t i = 0; i < count; ++i) {
            if (!tree[i].is_number()) {
                return expected("a number", tree[i]).within(internal::step_to(i));
            }
            result.parts_[i] = tree[i].template get<double>();
            result.largest_ = std::max(result.largest_, std::abs(result.parts_[i]));
        }
        if (result.largest_ == 0) return Error{"expected " + std::string{wanted} + ", found zero"};
        return result;
    }

    [[nodiscard]] double largest() const { return largest_; }

    /// Each times 2^`exponent`, rounded.
    [[nodiscard]] std::array<std::int64_t, count> shifted(int exponent) const {
        std::array<std::int64_t, count> whole{};
        for (std::size_t i = 0; i < count; ++i) {
            whole[i] = std::llround(std::ldexp(parts_[i], exponent));
        }
        return whole;
    }

    /// With all of a double's bits in the largest.
    [[nodiscard]] std::array<std::int64_t, count> widened() const {
        return shifted(52 - std::ilogb(largest_));
    }

private:
    std::array<double, count> parts_{};
    double largest_ = 0;
};

Quat rotation_of(const std::array<std::int64_t, 4>& raw) {
    return *Quat::from_raw(raw[0], raw[1], raw[2], raw[3]);
}

// A quaternion that already has unit length after rounding must keep its exact bits.
std::optional<Quat> as_unit(const Proportions<4>& parts) {
    if (parts.largest() < 0.25 || parts.largest() > 2) return std::nullopt;
    const std::array raw = parts.shifted(Quat::fraction_bits);
    const Quat rotation = rotation_of(raw);
    return std::ranges::equal(rotation.raw(), raw) ? std::optional{rotation} : std::nullopt;
}

constexpr std::string_view quaternion_wanted = "a quaternion [x, y, z, w]";

Status read_degrees(const Tree& tree, Quat& out) {
    ObjectReader object{tree};
    Vec3 degrees;
    object.required("degrees", degrees);
    out = internal::from_euler_degrees(degrees);
    return object.finish();
}

}  // namespace

Result<Wide> read_integer(const Tree& tree, Wide min, Wide max) {
    const std::optional<Wide> number = integer_in(tree);
    if (number && *number >= min && *number <= max) return *number;
    const bool lost_digits = !number && tree.is_number() && max > safe_integer_max &&
                             std::abs(tree.get<double>()) > static_cast<double>(safe_integer_max);
    return expected("a whole number from " + integer_text(min) + " to " + integer_text(max) +
                        (lost_digits ? " in plain digits" : ""),
                    tree);
}

Result<std::size_t> read_name(const Tree& tree, std::span<const std::string_view> names) {
    const std::string* text = string_in(tree);
    const auto found = text != nullptr ? std::ranges::find(names, *text) : names.end();
    if (found == names.end()) return expected(one_of(names), tree);
    return static_cast<std::size_t>(found - names.begin());
}

std::optional<Quat> unit_quaternion_in(const Tree& tree) {
    const auto parts = Proportions<4>::read(tree, quaternion_wanted);
    return parts ? as_unit(*parts) : std::nullopt;
}

Status read_scalar(const Tree& tree, bool& out, const ReadOptions& /*options*/) {
    if (!tree.is_boolean()) return expected("true or false", tree);
    out = tree.get<bool>();
    return {};
}

Status read_scalar(const Tree& tree, std::string& out, const ReadOptions& /*options*/) {
    if (!tree.is_string()) return expected("a string", tree);
    out = *string_in(tree);
    return {};
}

Status read_scalar(const Tree& tree, Text& out, const ReadOptions& /*options*/) {
    if (!tree.is_string()) return expected("a string", tree);
    out = *string_in(tree);
    return {};
}

Status read_scalar(const Tree& tree, Glyph& out, const ReadOptions& /*options*/) {
    const auto glyphs = tree.is_string() ? internal::to_glyphs(*string_in(tree)) : std::nullopt;
    if (!glyphs || glyphs->size() != 1) return expected("a string of one character", tree);
    out = glyphs->front();
    return {};
}

Status read_scalar(const Tree& tree, Hash& out, const ReadOptions& /*options*/) {
    const std::string* text = string_in(tree);
    const bool has_length = text != nullptr && text->size() == 16;
    const auto number =
        has_length ? internal::parse_integer<std::uint64_t>(*text, 16) : std::nullopt;
    if (!number) return expected("a string of 16 hex digits", tree);
    out.value = *number;
    return {};
}

Status read_scalar(const Tree& tree, Fixed& out, const ReadOptions& options) {
    const std::optional<Fixed> number = fixed_in(tree);
    if (!number && !tree.is_number()) return expected("a number", tree);
    if (!number || number->raw() < options.range.min || number->raw() > options.range.max) {
        return expected(fixed_wanted(options.range), tree);
    }
    out = *number;
    return {};
}

Status read_scalar(const Tree& tree, MaxDistance& out, const ReadOptions& /*options*/) {
    const std::optional<Fixed> number = fixed_in(tree);
    const bool is_length = tree.is_number() ? tree.get<double>() >= 0 : number >= Fixed{0};
    if (!is_length) return expected("a distance of 0 or more", tree);
    out.value = number.value_or(Fixed::from_raw(INT64_MAX));
    return {};
}

Status read_scalar(const Tree& tree, Vec3& out, const ReadOptions& options) {
    std::array<Fixed, 3> parts;
    if (!tree.is_array() || tree.size() != parts.size())
        return expected("a vector [x, y, z]", tree);
    Status status = read_numbers(tree, parts, options);
    out = {parts[0], parts[1], parts[2]};
    return status;
}

Status read_scalar(const Tree& tree, Axes& out, const ReadOptions& options) {
    if (!tree.is_array() || tree.size() > out.size()) {
        return expected("a list of at most " + std::to_string(out.size()) + " numbers", tree);
    }
    return read_numbers(tree, out, options);
}

Status read_scalar(const Tree& tree, Direction& out, const ReadOptions& /*options*/) {
    const auto parts = Proportions<3>::read(tree, "a direction [x, y, z]");
    if (!parts) return parts.error();
    const auto [x, y, z] = parts->widened();
    out.value = {Fixed::from_raw(x), Fixed::from_raw(y), Fixed::from_raw(z)};
    return {};
}

Status read_scalar(const Tree& tree, Quat& out, const ReadOptions& /*options*/) {
    if (tree.is_object()) return read_degrees(tree, out);
    if (!tree.is_array() || tree.size() != 4) {
        return expected(std::string{quaternion_wanted} + R"( or {"degrees": [x, y, z]})", tree);
    }
    const auto parts = Proportions<4>::read(tree, quaternion_wanted);
    if (!parts) return parts.error();
    const std::optional<Quat> unit = as_unit(*parts);
    out = unit ? *unit : rotation_of(parts->widened());
    return {};
}

}  // namespace bitstep::json
