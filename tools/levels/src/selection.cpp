#include "selection.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <sstream>
#include <utility>

#include "bitstep/internal/plain_text.hpp"
#include "json_value.hpp"

namespace bitstep::levels {

namespace {

constexpr std::size_t listed_max = 100;

const char* role_name(LayerRole role) {
    constexpr std::array names{"unused", "solid", "one-way", "a trigger", "a marker"};
    return names.at(static_cast<std::size_t>(role));
}

std::string describe_layers(const std::vector<LayerPath>& layers) {
    if (layers.empty()) return "the level has no layers";
    std::vector<std::string> names(layers.size());
    std::ranges::transform(layers, names.begin(), path_text);
    return "the layers are " + quoted_list(names);
}

// The nesting depth of the layer, or of its innermost group, that has `name` as its name or path.
std::optional<std::size_t> match_depth(const LayerPath& path, const std::string& name) {
    for (LayerPath outer = path; !outer.empty(); outer.pop_back()) {
        if (outer.back() == name || path_text(outer) == name) return outer.size();
    }
    return std::nullopt;
}

std::vector<std::string> split_values(const std::string& text) {
    std::vector<std::string> values;
    std::istringstream stream{text + ','};
    for (std::string value; std::getline(stream, value, ',');)
        values.emplace_back(internal::trimmed(value));
    return values;
}

// Tile ids alone can fill a truncated list, so names and properties come first in a long one.
std::string list_values(std::vector<std::string> values) {
    if (values.size() > listed_max) {
        std::ranges::sort(values, {}, [](const std::string& value) {
            return std::pair{parse_number(value), std::string_view{value}};
        });
    }
    return quoted_list(values);
}

}  // namespace

std::string path_text(const LayerPath& path) {
    return fmt::format("{}", fmt::join(path, "/"));
}

std::string quoted_list(const std::vector<std::string>& names) {
    if (names.empty()) return "none";
    const auto shown = std::span{names}.first(std::min(names.size(), listed_max));
    const std::string list = fmt::format("\"{}\"", fmt::join(shown, "\", \""));
    return shown.size() == names.size()
               ? list
               : fmt::format("{} and {} more", list, names.size() - shown.size());
}

std::string property_label(const std::string& name, const std::string& value) {
    return name + '=' + value;
}

LayerSelection::LayerSelection(const Options& options, const std::vector<LayerPath>& layers)
    : by_layer_(layers.size()) {
    for (const std::string& text : options.solid) add(text, LayerRole::solid, layers);
    for (const std::string& text : options.one_way) add(text, LayerRole::one_way, layers);
    for (const std::string& text : options.trigger) add(text, LayerRole::trigger, layers);
    for (const std::string& text : options.marker) add(text, LayerRole::marker, layers);
    if (selectors_.empty())
        fail("choose a solid, one-way, trigger or marker layer; " + describe_layers(layers));
}

bool LayerSelection::collides_whole(std::size_t layer) const {
    return std::ranges::any_of(by_layer_[layer], [&](const Match& match) {
        const Selector& selector = selectors_[match.selector];
        return selector.values.empty() &&
               (selector.role == LayerRole::solid || selector.role == LayerRole::one_way);
    });
}

LayerRole LayerSelection::role_of(std::size_t layer, const Labels& labels) {
    LayerRole role = LayerRole::none;
    std::pair<bool, std::size_t> best;
    std::string conflict;
    for (const Match& match : by_layer_[layer]) {
        Selector& selector = selectors_[match.selector];
        const bool by_value = !selector.values.empty();
        if (by_value) selector.seen.insert(labels.begin(), labels.end());
        const auto value = std::ranges::find_first_of(labels, selector.values);
        if (by_value && value == labels.end()) continue;
        const std::pair specificity{by_value, match.depth};
        if (specificity > best) {
            best = specificity;
            role = selector.role;
            conflict.clear();
        } else if (specificity == best && selector.role != role) {
            conflict = fmt::format("{}layer \"{}\" cannot be both {} and {}",
                                   by_value ? fmt::format("value \"{}\" of ", *value) : "",
                                   selector.layer, role_name(role), role_name(selector.role));
        }
    }
    if (!conflict.empty()) fail(conflict);
    return role;
}

void LayerSelection::check_values() const {
    for (const Selector& selector : selectors_) {
        std::vector<std::string> known{selector.seen.begin(), selector.seen.end()};
        std::erase(known, "");
        for (const std::string& value : selector.values) {
            if (std::ranges::binary_search(known, value)) continue;
            fail(fmt::format("layer \"{}\" has no value \"{}\"; its values are {}", selector.layer,
                             value, list_values(known)));
        }
    }
}

void LayerSelection::add(const std::string& text, LayerRole role,
                         const std::vector<LayerPath>& layers) {
    Selector& selector = selectors_.emplace_back(Selector{role, text});
    // Layer names and values may both contain colons, so the longest layer name is tried first.
    while (!match_last_selector(layers)) {
        const std::size_t colon = selector.layer.rfind(':');
        if (colon == std::string::npos)
            fail(fmt::format("no layer \"{}\"; {}", selector.layer, describe_layers(layers)));
        selector.layer.resize(colon);
        selector.values = split_values(text.substr(colon + 1));
    }
}

bool LayerSelection::match_last_selector(const std::vector<LayerPath>& layers) {
    bool found = false;
    for (std::size_t layer = 0; layer < layers.size(); ++layer) {
        const auto depth = match_depth(layers[layer], selectors_.back().layer);
        if (depth) by_layer_[layer].push_back({selectors_.size() - 1, *depth});
        found = found || depth;
    }
    return found;
}

}  // namespace bitstep::levels
