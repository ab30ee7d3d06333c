#include "json_value.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>

#include "bitstep/internal/plain_text.hpp"
#include "bitstep/limits.hpp"

namespace bitstep::levels {

namespace {

bool is_integer_within(std::optional<double> value, std::int64_t min, std::int64_t max) {
    return value && *value == std::floor(*value) && *value >= static_cast<double>(min) &&
           *value <= static_cast<double>(max);
}

}  // namespace

void fail(std::string message) {
    throw ImportError{{std::move(message)}};
}

Result<std::string> read_external(const Options& options, const std::string& path) {
    if (!options.read_file) return Error{"other files cannot be read here"};
    return options.read_file(path);
}

std::optional<double> parse_number(std::string_view text) {
    text = internal::trimmed(text);
    const char* const start = text.data();
    const char* const end = start + text.size();
    double value = 0;
    const auto [stop, problem] = std::from_chars(start, end, value);
    if (problem != std::errc{} || stop != end || !std::isfinite(value)) return std::nullopt;
    return value;
}

JsonValue::JsonValue(json::Document document, const json::Tree& tree, std::string place,
                     bool is_xml)
    : document_(std::move(document)), tree_(&tree), place_(std::move(place)), is_xml_(is_xml) {
    if (const json::Tree* own = is_xml ? json::member(tree, xml_place_key) : nullptr)
        place_ = own->get<std::string>();
}

Result<JsonValue> JsonValue::parse(std::string_view text, const std::string& file) {
    const Result<json::Document> document = json::parse(text);
    if (!document) return document.error();
    return JsonValue{*document, **document, file.empty() ? file : file + "#", false};
}

JsonValue JsonValue::from_xml(const json::Document& document) {
    return {document, *document, "", true};
}

std::optional<JsonValue> JsonValue::find(std::string_view key) const {
    expect(is_object(), "an object");
    const json::Tree* value = json::member(*tree_, key);
    if (value == nullptr || value->is_null()) return std::nullopt;
    return JsonValue{document_, *value, place_of(key), is_xml_};
}

JsonValue JsonValue::operator[](std::string_view key) const {
    std::optional<JsonValue> value = find(key);
    if (!value) throw ImportError{{"missing", place_of(key)}};
    return *std::move(value);
}

std::vector<std::pair<std::string, JsonValue>> JsonValue::members() const {
    expect(is_object(), "an object");
    std::vector<std::pair<std::string, JsonValue>> all;
    for (const auto& [key, value] : tree_->get_ref<const json::Tree::object_t&>())
        all.emplace_back(key, JsonValue{document_, value, place_of(key), is_xml_});
    return all;
}

std::vector<JsonValue> JsonValue::items() const {
    expect(is_array(), "an array");
    std::vector<JsonValue> all;
    all.reserve(tree_->size());
    for (std::size_t index = 0; index < tree_->size(); ++index) all.push_back(item(index));
    return all;
}

std::vector<JsonValue> JsonValue::items_or_empty(std::string_view key) const {
    const std::optional<JsonValue> array = find(key);
    return array ? array->items() : std::vector<JsonValue>{};
}

bool JsonValue::is_object() const {
    return tree_->is_object();
}

bool JsonValue::is_array() const {
    return tree_->is_array();
}

bool JsonValue::is_text() const {
    return tree_->is_string();
}

std::string JsonValue::text() const {
    expect(is_text(), "a string");
    return tree_->get<std::string>();
}

bool JsonValue::flag() const {
    if (tree_->is_boolean()) return tree_->get<bool>();
    expect(is_xml_, "true or false");
    return integer(0, 1) == 1;
}

double JsonValue::number() const {
    const std::optional<double> value = as_number(*tree_);
    expect(value && std::abs(*value) <= pixel_max, "a number from -2^30 to 2^30");
    return *value;
}

std::int64_t JsonValue::integer(std::int64_t min, std::int64_t max) const {
    const std::optional<double> value = as_number(*tree_);
    if (!is_integer_within(value, min, max))
        expect(false, fmt::format("a whole number from {} to {}", min, max));
    return static_cast<std::int64_t>(*value);
}

std::vector<std::uint32_t> JsonValue::cell_values(std::size_t count) const {
    expect(is_array(), "an array");
    if (tree_->size() != count)
        fail(fmt::format("expected {} cells, found {}", count, tree_->size()));
    std::vector<std::uint32_t> values(count);
    for (std::size_t index = 0; index < count; ++index) {
        // Formatting a place is slow, so only an invalid item is wrapped in a JsonValue.
        const std::optional<double> value = as_number((*tree_)[index]);
        values[index] = is_integer_within(value, 0, UINT32_MAX)
                            ? static_cast<std::uint32_t>(*value)
                            : static_cast<std::uint32_t>(item(index).integer(0, UINT32_MAX));
    }
    return values;
}

std::optional<std::string> JsonValue::scalar_text() const {
    if (is_text()) return text();
    if (tree_->is_number_float()) return fmt::format("{}", tree_->get<double>());
    if (tree_->is_number() || tree_->is_boolean()) return json::dump(*tree_);
    return std::nullopt;
}

std::string JsonValue::text_or(std::string_view key, const std::string& otherwise) const {
    const std::optional<JsonValue> value = find(key);
    return value ? value->text() : otherwise;
}

double JsonValue::number_or(std::string_view key, double otherwise) const {
    const std::optional<JsonValue> value = find(key);
    return value ? value->number() : otherwise;
}

bool JsonValue::is_set(std::string_view key) const {
    const std::optional<JsonValue> value = find(key);
    return value && value->flag();
}

void JsonValue::fail(std::string message) const {
    throw ImportError{{std::move(message), place_}};
}

std::string JsonValue::place_of(std::string_view key) const {
    return is_xml_ ? fmt::format("{} {}", place_, key) : place_ + json::pointer_to(key);
}

JsonValue JsonValue::item(std::size_t index) const {
    return {document_, (*tree_)[index], fmt::format("{}/{}", place_, index), is_xml_};
}

std::optional<double> JsonValue::as_number(const json::Tree& tree) const {
    if (tree.is_number()) return tree.get<double>();
    if (is_xml_ && tree.is_string()) return parse_number(tree.get_ref<const std::string&>());
    return std::nullopt;
}

void JsonValue::expect(bool holds, std::string_view what) const {
    if (holds) return;
    constexpr std::size_t quoted_max = 40;
    const bool is_short = tree_->is_number() || tree_->is_boolean() ||
                          (is_xml_ && is_text() && tree_->get<std::string>().size() <= quoted_max);
    fail(fmt::format("expected {}, found {}", what,
                     is_short ? json::dump(*tree_) : tree_->type_name()));
}

}  // namespace bitstep::levels
