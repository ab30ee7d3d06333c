#include "node.hpp"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

#include "bitstep/limits.hpp"

namespace bitstep::levels {

namespace {

bool is_whole_within(const json::Tree& tree, std::int64_t min, std::int64_t max) {
    if (!tree.is_number()) return false;
    const auto value = tree.get<double>();
    return value == std::floor(value) && value >= static_cast<double>(min) &&
           value <= static_cast<double>(max);
}

}  // namespace

void refuse(std::string message) {
    throw Refusal{{std::move(message)}};
}

Node::Node(json::Document document, const json::Tree& tree, std::string place)
    : document_(std::move(document)), tree_(&tree), place_(std::move(place)) {}

Result<Node> Node::parse(std::string_view text, const std::string& file) {
    const Result<json::Document> document = json::parse(text);
    if (document) return Node{*document, **document, file.empty() ? file : file + "#"};
    const std::size_t start = text.find_first_not_of(" \t\r\n\xEF\xBB\xBF");
    if (start == std::string_view::npos || text[start] != '<') return document.error();
    return Error{"it is XML; save or export it from Tiled as JSON"};
}

Result<Node> Node::load(const Options& options, const std::string& path) {
    if (!options.read_file) return Error{"other files cannot be read here"};
    const Result<std::string> text = options.read_file(path);
    return text ? parse(*text, path) : text.error();
}

std::optional<Node> Node::find(std::string_view key) const {
    expect(tree_->is_object(), "an object");
    const json::Tree* value = json::member(*tree_, key);
    if (value == nullptr || value->is_null()) return std::nullopt;
    return Node{document_, *value, place_ + json::pointer_to(key)};
}

Node Node::operator[](std::string_view key) const {
    std::optional<Node> value = find(key);
    if (!value) throw Refusal{{"missing", place_ + json::pointer_to(key)}};
    return *std::move(value);
}

std::vector<Node> Node::items() const {
    expect(tree_->is_array(), "an array");
    std::vector<Node> all;
    all.reserve(tree_->size());
    for (std::size_t index = 0; index < tree_->size(); ++index) all.push_back(item(index));
    return all;
}

std::vector<Node> Node::items_of(std::string_view key) const {
    const std::optional<Node> array = find(key);
    return array ? array->items() : std::vector<Node>{};
}

bool Node::is_text() const {
    return tree_->is_string();
}

std::string Node::text() const {
    expect(is_text(), "a string");
    return tree_->get<std::string>();
}

bool Node::flag() const {
    expect(tree_->is_boolean(), "true or false");
    return tree_->get<bool>();
}

double Node::number() const {
    expect(tree_->is_number() && std::abs(tree_->get<double>()) <= pixel_max,
           "a number from -2^30 to 2^30");
    return tree_->get<double>();
}

std::int64_t Node::integer(std::int64_t min, std::int64_t max) const {
    if (!is_whole_within(*tree_, min, max))
        expect(false, fmt::format("a whole number from {} to {}", min, max));
    return tree_->get<std::int64_t>();
}

std::vector<std::uint32_t> Node::cell_values(std::size_t count) const {
    expect(tree_->is_array(), "an array");
    if (tree_->size() != count)
        refuse(fmt::format("expected {} cells, found {}", count, tree_->size()));
    std::vector<std::uint32_t> values(count);
    for (std::size_t index = 0; index < count; ++index) {
        // A node's place is costly to make, so only a bad value gets one.
        const json::Tree& value = (*tree_)[index];
        values[index] = static_cast<std::uint32_t>(is_whole_within(value, 0, UINT32_MAX)
                                                       ? value.get<std::int64_t>()
                                                       : item(index).integer(0, UINT32_MAX));
    }
    return values;
}

std::string Node::text_or(std::string_view key, const std::string& otherwise) const {
    const std::optional<Node> value = find(key);
    return value ? value->text() : otherwise;
}

double Node::number_or(std::string_view key, double otherwise) const {
    const std::optional<Node> value = find(key);
    return value ? value->number() : otherwise;
}

void Node::refuse(std::string message) const {
    throw Refusal{{std::move(message), place_}};
}

Node Node::item(std::size_t index) const {
    return {document_, (*tree_)[index], fmt::format("{}/{}", place_, index)};
}

void Node::expect(bool holds, std::string_view what) const {
    if (holds) return;
    const bool is_short = tree_->is_number() || tree_->is_boolean();
    refuse(fmt::format("expected {}, found {}", what,
                       is_short ? json::dump(*tree_) : tree_->type_name()));
}

}  // namespace bitstep::levels
